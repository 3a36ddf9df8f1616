"""`doctor`: check the installation and the library, and say what to do about each fault."""

from stackroom.core.progress import OnProgress, Progress
from stackroom.core.settings import Settings
from stackroom.doctor.installation import check_disk, check_models, check_readers
from stackroom.doctor.library import check_library, ocr_language
from stackroom.doctor.rebuilding import rebuild_indexes
from stackroom.doctor.results import Check, Checkup
from stackroom.models.roles import Models

__all__ = ["Check", "Checkup", "examine"]


def examine(
    settings: Settings, models: Models, *, rebuild: bool, on_progress: OnProgress
) -> Checkup:
    """Only `rebuild` changes anything. The checks then describe the library as it has become."""
    rebuilt = [rebuild_indexes(settings.library, models, on_progress)] if rebuild else []
    parts = (
        check_models(settings, models),
        check_readers(ocr_language(settings.library)),
        check_disk(settings.library),
        check_library(settings.library, models),
    )
    checks: list[Check] = []
    for done, part in enumerate(parts):
        on_progress(Progress("Checking", done, len(parts)))
        checks += part
    checks += rebuilt
    return Checkup(ok=all(check.state != "fault" for check in checks), checks=tuple(checks))
