"""Rewrite the documents in sample_corpus/corpus."""

from pathlib import Path

from .archive import documents


def main() -> None:
    corpus = Path(__file__).parent.parent / "corpus"
    for name, data in documents().items():
        path = corpus / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        print(f"{len(data):>9,}  {name}")


if __name__ == "__main__":
    main()
