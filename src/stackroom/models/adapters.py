"""Where a library keeps the adapters that `tune` trains, and which one a chat model uses."""

from dataclasses import dataclass
from pathlib import Path

from stackroom.models.cache import digest
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Message

TUNING = "tuning"
IN_USE = "in-use"  # Holds the name of an adapter.
# An adapter is trained and scored on these alone, so the prompts that judge stay the plain model's.
_TUNED_PROMPTS = (("stackroom.reader", "answer"), ("stackroom.writer", "section"))
_PREFIX = "adapter-"


@dataclass(frozen=True, slots=True)
class Adapter:
    path: Path

    @classmethod
    def named(cls, folder: Path, sha256: str) -> "Adapter":
        return cls(folder / f"{_PREFIX}{sha256[:16]}.gguf")

    @property
    def name(self) -> str:
        return self.path.stem


def tuned_prompts() -> list[list[Message]]:
    return [with_examples(package, name, "Document") for package, name in _TUNED_PROMPTS]


def tuning_folder(library: Path, model: str) -> Path:
    """An adapter fits one model, and the prompts as they were when it was trained."""
    return library / TUNING / digest(model, tuned_prompts())[:16]


def adapters_in(folder: Path) -> list[Adapter]:
    return [Adapter(path) for path in sorted(folder.glob(f"{_PREFIX}*.gguf"))]


def adapter_in_use(folder: Path) -> Adapter | None:
    try:
        name = (folder / IN_USE).read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return None
    return next((adapter for adapter in adapters_in(folder) if adapter.name == name), None)


def with_adapter(identity: str, adapter: Adapter) -> str:
    return f"{identity}+{adapter.name}"


def without_adapter(identity: str) -> str:
    return identity.partition(f"+{_PREFIX}")[0]
