"""Tells a file's format from its content. The name settles only what the content leaves open."""

import csv
import re
import zipfile
from collections import Counter
from pathlib import Path, PurePosixPath

import olefile

from stackroom.core.errors import UnsupportedError

# The methods for which `zipfile` inflates no more than it is asked for. Packages allow no others.
CAPPED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

_HEAD_BYTES = 16_384
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")

_SIGNATURES = {
    "pdf": rb"(\xef\xbb\xbf)?\s*%PDF-",
    "picture": rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0",
    "rtf": rb"(\xef\xbb\xbf)?\s*\{\\rtf",
}
# Members that mark what a ZIP file, and streams that mark what an OLE file, really is.
_ZIP_MARKS = {
    "docx": r"word/document\d*\.xml",
    "pptx": r"ppt/presentation\.xml",
    "spreadsheet": r"xl/workbook\.(xml|bin)",
    "epub": r"META-INF/container\.xml",
}
_OPEN_DOCUMENTS = {
    b"opendocument.text": "odt",
    b"opendocument.spreadsheet": "spreadsheet",
    b"opendocument.presentation": "legacy_office",
}
_OLE_MARKS = {
    "EncryptedPackage": "locked_office",
    "__properties_version1.0": "outlook",
    "WordDocument": "legacy_office",
    "PowerPoint Document": "legacy_office",
    "Workbook": "spreadsheet",
    "Book": "spreadsheet",
}


def _by_suffix(**suffixes: str) -> dict[str, str]:
    return {f".{end}": format for format, ends in suffixes.items() for end in ends.split()}


_BINARY_SUFFIXES = _by_suffix(
    archive="zip",
    docx="docx docm dotx",
    epub="epub",
    legacy_office="doc ppt pps odp",
    odt="odt",
    outlook="msg",
    pdf="pdf",
    picture="png jpg jpeg tif tiff gif bmp webp",
    pptx="pptx pptm ppsx",
    rtf="rtf",
    spreadsheet="xlsx xlsm xlsb xls ods",
)
_TEXT_SUFFIXES = _by_suffix(
    collection="jsonl ndjson",
    delimited="csv tsv tab",
    html="html htm xhtml",
    mail="eml mht mhtml",
    markdown="md markdown mdown",
)
# Programs have long exported plain text under these names, because Office opens it.
_EXPORT_SUFFIXES = {".xls": "delimited", ".doc": "text"}
_CODE_SUFFIXES = {".css", ".js", ".svg", ".ps", ".eps"}

_HTML = re.compile(
    r"\s*(<\?xml[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*+<(!doctype\s+html|html|head|body)\b",
    re.IGNORECASE | re.DOTALL,
)
_HTML_FRAGMENT = re.compile(r"\s*<(table|div|p|h1|meta|style)\b", re.IGNORECASE)
_HEADER_BLOCK = re.compile(r"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_ENVELOPE = re.compile(r"\s*From \S+ .*\d:\d\d.*\n[!-9;-~]+:")
_TRANSPORT_HEADERS = {"received", "message-id", "mime-version", "return-path", "delivered-to"}


def detect_format(path: Path, name: str) -> str:
    """The format of the file at `path`, whose real name is `name`."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if not head:
        raise UnsupportedError("The file is empty.")
    label = PurePosixPath(name)
    suffix = label.suffix.lower()
    if format := _by_signature(path, head, suffix):
        return format
    if label.name.startswith(("~$", ".~lock.")):
        raise UnsupportedError("This is an Office lock file, not a document.")
    if head.startswith(b"\0\x05\x16\x07"):
        raise UnsupportedError("This is macOS's record of another file, not a document.")
    if _is_text(head):
        # Every marker looked for is ASCII, so this serves for any encoding, UTF-16 included.
        text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
        return _text_format(re.sub(r"\r\n?", "\n", text), suffix)
    if re.search(rb"%PDF-\d", head[:1024]):  # Viewers allow other bytes before the signature.
        return "pdf"
    # A damaged file goes to the reader that its name promises, which says what is wrong.
    if format := _BINARY_SUFFIXES.get(suffix) or _TEXT_SUFFIXES.get(suffix):
        return format
    if suffix == ".txt":
        return "text"
    raise _unsupported(suffix)


def _unsupported(suffix: str) -> UnsupportedError:
    kind = f"{suffix} files" if suffix else "this kind of file"
    return UnsupportedError(f"Stackroom does not read {kind}.")


def _by_signature(path: Path, head: bytes, suffix: str) -> str | None:
    if head.startswith(_ZIP):
        return _zip_format(path, suffix)
    if head.startswith(olefile.MAGIC):
        return _ole_format(path, suffix)
    matches = (name for name, mark in _SIGNATURES.items() if re.match(mark, head, re.DOTALL))
    return next(matches, None)


def _zip_format(path: Path, suffix: str) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            method = archive.getinfo("mimetype").compress_type if "mimetype" in names else None
            media_type = archive.open("mimetype").read(100) if method in CAPPED_METHODS else b""
    except Exception:  # Damage takes many forms, and naming it is the reader's job.
        return _BINARY_SUFFIXES.get(suffix, "archive")
    for mark, format in _OPEN_DOCUMENTS.items():
        if mark in media_type:
            return format
    for format, member in _ZIP_MARKS.items():
        if any(map(re.compile(member, re.IGNORECASE).fullmatch, names)):
            return format
    if "[Content_Types].xml" in names or media_type:  # A package, whose members mean nothing alone.
        if suffix not in _BINARY_SUFFIXES:
            raise _unsupported(suffix)
        return _BINARY_SUFFIXES[suffix]
    return "archive"


def _ole_format(path: Path, suffix: str) -> str | None:
    try:
        with olefile.OleFileIO(str(path)) as storage:
            return next((name for mark, name in _OLE_MARKS.items() if storage.exists(mark)), None)
    except Exception:  # As for ZIP files.
        return _BINARY_SUFFIXES.get(suffix)


def _is_text(head: bytes) -> bool:
    if head.startswith(_WIDE_MARKS):
        return True
    controls = len(re.findall(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]", head))
    return b"\0\0\0\0" not in head and controls <= 1 + len(head) // 50


def _text_format(text: str, suffix: str) -> str:
    if _ENVELOPE.match(text):
        return "mail" if suffix == ".eml" else "mbox"
    if _is_mail(text):
        return "mail"
    if _HTML.match(text):
        return "html"
    if suffix in _TEXT_SUFFIXES:
        return _TEXT_SUFFIXES[suffix]
    if suffix in _CODE_SUFFIXES:
        raise _unsupported(suffix)
    if _HTML_FRAGMENT.match(text):
        return "html"
    if re.match(r'\s*\{.*"_id"\s*:', text) and re.match(r'\s*\{.*"text"\s*:', text):
        return "collection"
    if _is_grid(text):
        return "delimited"
    return _EXPORT_SUFFIXES.get(suffix) or _BINARY_SUFFIXES.get(suffix, "text")


def _is_mail(text: str) -> bool:
    """A typed memo also starts with From and To, but no mail program has handled it."""
    block = _HEADER_BLOCK.match(text.lstrip())
    names = set(re.findall(r"^([^\s:]+):", block[0].lower(), re.MULTILINE)) if block else set()
    addressed = {"from", "to", "subject", "date"} <= names and "@" in text.partition("\n\n")[0]
    return addressed or (len(names) > 1 and bool(names & _TRANSPORT_HEADERS))


def _is_grid(text: str) -> bool:
    """Nearly every line has the same number of fields, parted as no sentence is: with no space."""
    lines = [line.strip(" ") for line in text.split("\n")[:50] if line.strip()]
    for separator in "\t;,":
        parted = [line for line in lines if re.search(rf"\S{separator}[^ ]", line)]
        widths = Counter(len(next(csv.reader([line], delimiter=separator))) for line in parted)
        if max(widths.values(), default=0) >= max(3, 0.8 * len(lines)):
            return True
    return False
