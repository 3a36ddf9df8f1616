"""One small call of each role's model, which shows that it runs and leaves it prepared."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from io import BytesIO

from stackroom.core.progress import OnProgress, Progress
from stackroom.core.settings import Role, Settings
from stackroom.models.installed import InstalledModels
from stackroom.models.profiles import choose_models
from stackroom.models.roles import Message, Models

WORDS = "The tide turns at noon"
TRIALS: dict[Role, Callable[[Models], object]] = {
    "chat": lambda models: models.chat.complete([Message("user", WORDS)], max_tokens=1),
    "reader": lambda models: models.reader.read("When?", [WORDS]),
    "verifier": lambda models: models.verifier.support(WORDS, [WORDS]),
    "embedder": lambda models: models.embedder.embed_query(WORDS),
    "reranker": lambda models: models.reranker.score("When?", [WORDS]),
    "image": lambda models: models.image and models.image.embed_query(WORDS),
    "vision": lambda models: models.vision and models.vision.read_picture(WORDS, _blank_picture()),
}
_PREPARED = ("embedder", "verifier", "reranker", "image")


def _blank_picture() -> bytes:
    from PIL import Image

    Image.new("RGB", (64, 64), "white").save(data := BytesIO(), "PNG")
    return data.getvalue()


def prepare(settings: Settings, profile: str, on_progress: OnProgress) -> None:
    """Optimise the ONNX graphs that a question needs, so that the first one need not wait."""
    specs = choose_models(profile, settings)
    on_progress(Progress("Preparing the models"))
    with closing(InstalledModels(replace(settings, profile=profile))) as models:
        for role in (role for role, spec in specs.items() if spec.kind in _PREPARED):
            try:
                TRIALS[role](models)
            except Exception as error:  # It is installed all the same, and may be carried on.
                on_progress(Progress(f"The {role} model does not run here: {error}"))
