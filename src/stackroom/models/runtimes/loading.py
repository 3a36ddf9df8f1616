"""Opening a model's files, with one way of reporting those that will not open."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tokenizers import Tokenizer

from stackroom.core.errors import ModelError
from stackroom.models.layout import TOKENIZER


@contextmanager
def loading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The native libraries' errors have no narrower base.
        raise ModelError(
            f"Cannot load {path}: {str(error).strip()}. If `stackroom models pull` installed it, "
            "run that again to check and repair it."
        ) from error


def load_tokenizer(folder: Path, *, truncate_at: int | None = None) -> Tokenizer:
    with loading(folder / TOKENIZER):
        tokenizer: Tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.encode_special_tokens = True  # "[SEP]" in a document is text.
    tokenizer.no_padding()
    if truncate_at:
        tokenizer.enable_truncation(truncate_at)
    else:
        tokenizer.no_truncation()
    return tokenizer


def encodable(text: str) -> str:
    """Without lone surrogates, which file names and arguments can hold and tokenizers refuse."""
    return text.encode(errors="replace").decode()
