"""The child process. On failure, the last line of its standard error gives the cause."""

import sys
import textwrap
from pathlib import Path

from stackroom.core.errors import ModelError
from stackroom.models.install.checkpoints import PREPROCESSOR, Checkpoint


def run_converter(kind: str, source: str, target: Path, checkpoint: Checkpoint) -> None:
    match kind:
        case "chat":
            from stackroom.models.convert.llama import convert_llama

            convert_llama(checkpoint.folder, target)
        case "seq2seq":
            from stackroom.models.convert.seq2seq import convert_seq2seq

            convert_seq2seq(checkpoint.folder, target)
        case "embedder":
            from stackroom.models.convert.encoders import convert_embedder

            convert_embedder(checkpoint.folder, target, source)
        case "reranker":
            from stackroom.models.convert.encoders import convert_reranker

            convert_reranker(checkpoint.folder, target)
        case "verifier":
            from stackroom.models.convert.verifier import convert_verifier

            convert_verifier(checkpoint.folder, target)
        case "image" if PREPROCESSOR in checkpoint.names:
            from stackroom.models.convert.siglip import convert_siglip

            convert_siglip(checkpoint.folder, target)
        case "image":
            from stackroom.models.convert.clip import convert_clip

            convert_clip(checkpoint, target)


if __name__ == "__main__":
    kind, source, target, folder, *names = sys.argv[1:]
    try:
        run_converter(kind, source, Path(target), Checkpoint(Path(folder), tuple(names)))
    except ModelError as error:
        sys.exit(f"\n{error}")
    except Exception as error:
        sys.exit("\n" + textwrap.shorten(f"{type(error).__name__}: {error}", 400))
