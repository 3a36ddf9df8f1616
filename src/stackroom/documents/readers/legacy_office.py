"""DOC, PPT and ODP, which LibreOffice converts to their modern equivalents."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import olefile

from stackroom.core import limits
from stackroom.core.elements import Part, Tick
from stackroom.core.errors import UnreadableError, UnsupportedError
from stackroom.documents.failures import damaged, parsing
from stackroom.documents.office.libreoffice_profile import write_profile
from stackroom.documents.source import ReadOptions

_KIND = "a Word document or a presentation"
_PROGRAMS = (
    "soffice",
    "libreoffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)


def find_libreoffice() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    from stackroom.documents.office.locks import unlocked
    from stackroom.documents.readers import docx, pptx

    with parsing(_KIND):
        suffix = _suffix(path)
        program = find_libreoffice()
        if program is None:
            raise UnsupportedError(
                f"{suffix.upper()} files are read through LibreOffice, which is not installed. "
                "Install it and ingest again."
            )
        opened = unlocked(path, options)
    yield Tick()
    target, reader = ("docx", docx.read) if suffix == "doc" else ("pptx", pptx.read)
    with tempfile.TemporaryDirectory(dir=options.scratch, ignore_cleanup_errors=True) as folder:
        source = Path(shutil.copyfile(opened, Path(folder, f"source.{suffix}").absolute()))
        yield from reader(_convert(program, source, target), options)


def _suffix(path: Path) -> str:
    """Settled here, because LibreOffice takes whatever it does not recognise for plain text."""
    if not olefile.isOleFile(str(path)):
        from stackroom.documents.office.opendocument import describe
        from stackroom.documents.package import open_package

        with open_package(path, _KIND) as package:
            describe(package)
        return "odp"
    with olefile.OleFileIO(str(path)) as storage:
        for stream, suffix in (("WordDocument", "doc"), ("PowerPoint Document", "ppt")):
            if storage.exists(stream):
                return suffix
    raise damaged(_KIND, "it holds neither")


def _convert(program: str, source: Path, target: str) -> Path:
    profile = source.with_name("profile")
    write_profile(profile)
    command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    command += ["--convert-to", target, "--outdir", str(source.parent), str(source)]
    seconds = limits.MAX_SILENT_SECONDS * 2 / 3
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # It would otherwise ask a print server which printers there are.
        env=os.environ | {"TMPDIR": str(source.parent), "SAL_DISABLE_CUPS": "1"},
        start_new_session=True,
    ) as process:
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired as error:
            raise UnreadableError(f"LibreOffice did not convert it in {seconds:.0f} s.") from error
        finally:
            _stop(process)
    converted = source.with_suffix(f".{target}")
    if not converted.is_file():
        raise UnreadableError(
            "LibreOffice could not convert it: the file is damaged, or LibreOffice lacks "
            "its Writer or Impress part."
        )
    return converted


def _stop(process: subprocess.Popen[bytes]) -> None:
    """The program started is a launcher, so its children must go too."""
    if process.poll() is not None:
        return
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        os.killpg(process.pid, signal.SIGKILL)
