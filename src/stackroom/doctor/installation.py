"""Checks of the machine: the models, OCR and the disk. Each tool is really run, once."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from stackroom.core.errors import InputError, ModelError
from stackroom.core.settings import Settings
from stackroom.doctor.results import Check
from stackroom.documents.readers.legacy_office import find_libreoffice
from stackroom.index.sqlite.database import DATABASE
from stackroom.models.info import ModelInfo
from stackroom.models.install.trials import TRIALS, WORDS
from stackroom.models.installed import list_models
from stackroom.models.profiles import pull_command
from stackroom.models.roles import Models

_REINSTALL = "Install Stackroom again, from packages that were built for this machine."
_LETTER_PIXELS = 40
_LEAST_FREE_BYTES = 50 * 10**6
_AMPLE_FREE_BYTES = 10**9


def check_models(settings: Settings, models: Models) -> Iterator[Check]:
    for info in list_models(settings, verify=True):
        if info.active:
            yield _check_model(info, settings, models)


def _check_model(info: ModelInfo, settings: Settings, models: Models) -> Check:
    name = f"{info.role} model"
    is_served = info.role == "chat" and settings.chat_url
    get = (
        f"Run `{pull_command(info.profile, settings)}`, "
        "or with no network `stackroom models import FILE`."
    )
    if info.state != "ready" and not is_served:
        if info.role == "image" and info.state != "damaged" and "image" not in settings.models:
            return Check(name, "warning", "Not installed, so figures are found by their text.", get)
        return Check(name, "fault", f"{info.source} is {info.state}: {info.reason}.", get)
    try:
        TRIALS[info.role](models)
    except ModelError as error:
        return Check(name, "fault", str(error), "Mend that, or name another with --model.")
    except Exception as error:  # Native code fails in its own ways on a machine that it misfits.
        return Check(name, "fault", f"{info.source} does not run: {error}.", _REINSTALL)
    return Check(name, "ok", f"{is_served or info.source} runs.")


def check_readers(language: str | None) -> Iterator[Check]:
    yield _check_ocr(language)
    if program := find_libreoffice():
        yield Check("LibreOffice", "ok", f"Found at {program}.")
    else:
        missing = "Not installed, so DOC, PPT and ODP files are skipped."
        yield Check("LibreOffice", "warning", missing, "Install it if you have such files.")


def _check_ocr(language: str | None) -> Check:
    from PIL import Image, ImageDraw

    from stackroom.documents.ocr import rapid, tesseract
    from stackroom.documents.ocr.engines import check_language, ocr_engines

    line = Image.new("L", (640, 120), "white")
    ImageDraw.Draw(line).text((40, 35), WORDS, font_size=_LETTER_PIXELS)
    try:
        if language:
            check_language(language)
        readings = [rapid.read(line, _LETTER_PIXELS)]
        if tesseract.knows("eng"):
            readings.append(tesseract.read(line, "eng", scattered=False))
    except InputError as error:
        return Check("OCR", "warning", f"This library's scans are read in {language}.", str(error))
    except Exception as error:
        return Check("OCR", "fault", f"An OCR engine does not run: {error}.", _REINSTALL)
    if any(" ".join(word.text for word in each.words) != WORDS for each in readings):
        return Check("OCR", "fault", "An OCR engine misread a line of print.", _REINSTALL)
    if not tesseract.languages():
        slow = "Only RapidOCR is installed, which is several times slower on a page of print."
        return Check("OCR", "warning", slow, "Install Tesseract if you have many scans.")
    return Check("OCR", "ok", f"A test line was read by {ocr_engines()}.")


def check_disk(library: Path) -> Iterator[Check]:
    place = next(folder for folder in (library, *library.parents) if os.access(folder, os.F_OK))
    free = shutil.disk_usage(place).free
    # Removing most of the documents rewrites the database, through a copy and a log.
    stored = (library / DATABASE).stat().st_size if os.access(library / DATABASE, os.F_OK) else 0
    wanted = max(_AMPLE_FREE_BYTES, 2 * stored)
    detail = f"{free / 1e9:,.1f} GB free at {place}."
    if free >= wanted:
        yield Check("disk", "ok", detail)
    else:
        advice = f"Free some space: changing this library may take {wanted / 1e9:,.1f} GB."
        yield Check("disk", "fault" if free < _LEAST_FREE_BYTES else "warning", detail, advice)
