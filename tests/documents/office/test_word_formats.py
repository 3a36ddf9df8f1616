import io
import socketserver
import sys
import threading

import docx
import pytest
from docx.oxml import parse_xml
from msoffcrypto.format.ooxml import OOXMLFile
from PIL import Image, ImageDraw, ImageFont

from stackroom.core import limits
from stackroom.core.elements import Gap
from stackroom.core.errors import UnreadableError, UnsupportedError
from stackroom.documents.readers import legacy_office
from tests.documents.reading import (
    anchor_of,
    compound_file,
    only,
    png,
    records,
    saved,
    text_of,
    unzipped,
    zipped,
)

LINKS = "word/_rels/document.xml.rels"
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def word_file(*paragraphs):
    document = docx.Document()
    document.add_heading("Terms")
    for inside in paragraphs:
        document.element.body.append(parse_xml(f'<w:p {W} xmlns:mc="mc">{inside}</w:p>'))
    return saved(document)


def word_file_linking_to(address):
    document = docx.Document(io.BytesIO(word_file(run("Rent is due"))))
    document.add_paragraph().add_run().add_picture(io.BytesIO(png()))
    files = unzipped(saved(document))
    files["word/document.xml"] = files["word/document.xml"].replace(b"r:embed", b"r:link")
    link = f'{address}" TargetMode="External'.encode()
    files[LINKS] = files[LINKS].replace(b"media/image1.png", link)
    return zipped(files)


def open_document(body, **more):
    content = f'<document xmlns:d="urn:drawing:1.0"><body><text>{body}</text></body></document>'
    media_type = "application/vnd.oasis.opendocument.text"
    return zipped({"mimetype": media_type, "content.xml": content, **more})


def test_insertions_are_read_and_deletions_are_not(read):
    changed = (
        "<w:del><w:r><w:delText>900</w:delText></w:r></w:del>" + f"<w:ins>{run('950')}</w:ins>"
    )
    moved = f"<w:moveFrom>{run('Gone')}</w:moveFrom><w:sdt>{run('Kept')}</w:sdt>"
    parts = read("a.docx", word_file(run("Rent £") + changed, moved))
    assert text_of(parts) == "Terms\nRent £950\nKept"
    assert anchor_of("Kept", parts) == "Terms > paragraph 2"


def test_a_text_box_is_read_once(read):
    box = f"<w:pict><w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent></w:pict>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    assert text_of(read("a.docx", word_file(run("Body") + both))) == "Terms\nBody\nBoxed"


def test_a_footnote_follows_its_paragraph(read):
    files = unzipped(word_file(run("Rent") + '<w:footnoteReference w:id="7"/>', run("Next")))
    note = f'<w:footnote w:id="7"><w:p>{run("Net of tax")}</w:p></w:footnote>'
    files["word/f.xml"] = f"<w:footnotes {W}>{note}</w:footnotes>"
    link = b'<Relationship Id="n" Type="x/footnotes" Target="f.xml"/></Relationships>'
    files[LINKS] = files[LINKS].replace(b"</Relationships>", link)
    parts = read("a.docx", zipped(files))
    assert text_of(parts) == "Terms\nRent\nNet of tax\nNext"
    assert anchor_of("Net", parts) == "Terms > footnote 1"


def test_list_numbers_comments_letterhead_and_merged_cells(read):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Leith Harbour"
    document.sections[0].footer.paragraphs[0].text = "Page 1 of 3"
    document.add_paragraph("Pay", "List Number")
    document.add_comment(document.add_paragraph("Repair", "List Number").runs, "Too vague")
    document.add_paragraph("Table 1: Ships", "Caption")
    table = document.add_table(3, 2)
    for index, text in enumerate(["Port", "Ships", "Leith", "1", "", "2"]):
        table.cell(*divmod(index, 2)).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    parts = read("a.docx", saved(document))
    assert text_of(parts).startswith("1. Pay\n2. Repair\nToo vague")
    assert text_of(parts).endswith("\nLeith Harbour")
    assert records(parts) == [{"Port": "Leith", "Ships": "1"}, {"Port": "Leith", "Ships": "2"}]
    assert only("table", parts)[-1].caption == "Table 1: Ships"


def test_pictures_take_their_captions_and_a_logo_comes_once(read):
    document = docx.Document()
    for colour in ("blue", "blue", "red"):
        document.add_picture(io.BytesIO(png(colour)))
    document.add_paragraph("The north pier", "Caption")
    figures = only("figure", read("a.docx", saved(document)))
    assert [figure.text for figure in figures] == ["", "The north pier"]
    assert Image.open(io.BytesIO(figures[1].picture)).getpixel((5, 5))[0] > 200


def test_a_pasted_scan_is_read(read):
    scan, file, document = Image.new("L", (1000, 200), "white"), io.BytesIO(), docx.Document()
    ImageDraw.Draw(scan).text((40, 60), "Harbour dues received", font=ImageFont.load_default(56))
    scan.save(file, "PNG")
    document.add_picture(file)
    (figure,) = only("figure", read("a.docx", saved(document)))
    assert (figure.text, figure.ocr) == ("Harbour dues received", True)
    assert Image.open(io.BytesIO(figure.picture)).width == 768


def test_passwords(read):
    locked = io.BytesIO()
    OOXMLFile(io.BytesIO(word_file(run("Secret")))).encrypt("sésame", locked)
    assert text_of(read("a.docx", locked.getvalue(), "wrong", "sésame")) == "Terms\nSecret"
    with pytest.raises(UnreadableError, match=r"password is needed.*--passwords FILE"):
        read("a.docx", locked.getvalue())


def test_entities_are_not_expanded(read, tmp_path):
    (tmp_path / "other").write_text("another file")
    files = unzipped(word_file(run("Before MARK")))
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]><w:document'
    main = files["word/document.xml"].replace(b"<w:document", entity.encode())
    files["word/document.xml"] = main.replace(b"MARK", b"&e;")
    assert text_of(read("a.docx", zipped(files))) == "Terms\nBefore"


def test_odt(read):
    body = """<tracked-changes><p>Deleted</p></tracked-changes><h outline-level="1">Terms</h>
        <p>Rent<s/>is<note note-class="footnote"><note-citation>1</note-citation>
        <note-body><p>Net</p></note-body></note> due<d:frame><d:image href="a.wmf"/></d:frame></p>
        <table><table-row><table-cell><p>Item</p></table-cell><table-cell><p>Cost</p></table-cell>
        </table-row><table-row><table-cell number-columns-repeated="2"><p>4</p></table-cell>
        </table-row></table>"""
    parts = read("a.odt", open_document(body, **{"a.wmf": b"\xd7\xcd\xc6\x9a"}))
    assert only("text", parts)[0].text == "Terms\nRent is due\nNet"
    assert records(parts) == [{"Item": "4", "Cost": "4"}]
    assert "vector drawing" in only(Gap, parts)[0].reason


def test_rtf(read):
    parts = read(
        "a.rtf",
        rb"{\rtf1\ansi{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset204 B;}}{\*\generator x;}"
        rb"\pard\outlinelevel0 Terms\par\pard Caf\'e9 {\f1\'c4\'e0} \u8364?5{\deleted  old}"
        rb"{\footnote\pard Net} \{due\}\par"
        rb"\trowd\cellx10\cellx20\intbl Item\cell Cost\cell\row"
        rb"\intbl Tar\cell 5\cell\row\pard End}",
    )
    assert only("text", parts)[0].text == "Terms\nCafé Да €5 {due}\nNet"
    assert anchor_of("Net", parts) == "Terms > footnote 1"
    assert records(parts) == [{"Item": "Tar", "Cost": "5"}]
    assert parts[-1].text == "End"


def test_a_cut_rtf_file_is_partial(read):
    parts = read("a.rtf", rb"{\rtf1 The start")
    assert (text_of(parts), only(Gap, parts)) == (
        "The start",
        [Gap(reason="The file is cut short.")],
    )


def test_doc_without_libreoffice_says_so(read, monkeypatch):
    monkeypatch.setattr(legacy_office, "find_libreoffice", lambda: None)
    with pytest.raises(UnsupportedError, match="LibreOffice, which is not installed"):
        read("a.doc", compound_file({"WordDocument": b"text"}))


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_a_conversion_that_hangs_is_stopped(read, monkeypatch, tmp_path):
    program = tmp_path / "soffice"
    program.write_text("#!/bin/sh\nsleep 600\n")
    program.chmod(0o700)
    monkeypatch.setattr(legacy_office, "find_libreoffice", lambda: str(program))
    monkeypatch.setattr(limits, "MAX_SILENT_SECONDS", 0.3)
    with pytest.raises(UnreadableError, match="did not convert"):
        read("a.doc", compound_file({"WordDocument": b"\xec\xa5" + bytes(2000)}))


@pytest.mark.skipif(not legacy_office.find_libreoffice(), reason="LibreOffice is not installed")
def test_libreoffice_reads_a_doc_and_fetches_none_of_its_links(read, tmp_path):
    requests = []

    class Recorder(socketserver.BaseRequestHandler):
        def handle(self):
            requests.append(self.request.recv(100))

    with socketserver.TCPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_address[1]}/a.png"
        source = tmp_path / "made" / "a.docx"
        source.parent.mkdir()
        source.write_bytes(word_file_linking_to(address))
        old = legacy_office._convert(legacy_office.find_libreoffice(), source, "doc").read_bytes()
        parts = read("a.doc", old)
        server.shutdown()
    assert address.encode("utf-16-le") in old or address.encode() in old
    assert anchor_of("Rent is due", parts) == "Terms > paragraph 1"
    assert requests == []
