"""The converted image model beside transformers' own run of its checkpoint, on a set of photos."""

import argparse
import json
import time
from pathlib import Path

import numpy as np

from stackroom.core.settings import load_settings
from stackroom.models.installed import InstalledModels


def reference(checkpoint, queries, paths):
    import torch
    import transformers
    from PIL import Image

    model = transformers.SiglipModel.from_pretrained(checkpoint).eval()
    processor = transformers.AutoImageProcessor.from_pretrained(checkpoint)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(checkpoint / "tokenizer.json"), pad_token="</s>"
    )
    ids = tokenizer(queries, padding="max_length", max_length=64, return_tensors="pt")["input_ids"]
    pixels = processor([Image.open(path).convert("RGB") for path in paths], return_tensors="pt")
    with torch.no_grad():
        output = model(input_ids=ids, **pixels)
    return output.text_embeds.numpy(), output.image_embeds.numpy()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="A question set with one photo a question.")
    parser.add_argument("checkpoint", type=Path, help="The folder of the original SigLIP.")
    arguments = parser.parse_args()
    lines = (arguments.photos / "questions.jsonl").read_text().splitlines()
    asked = list(map(json.loads, lines))
    queries = [each["question"] for each in asked]
    paths = [arguments.photos / "corpus" / each["evidence"][0]["doc"] for each in asked]

    image = InstalledModels(load_settings(profile="compact")).image
    image.embed_query("load"), image.embed_pictures([paths[0].read_bytes()])
    start = time.process_time()
    texts = np.vstack([image.embed_query(query) for query in queries])
    middle = time.process_time()
    pictures = image.embed_pictures([path.read_bytes() for path in paths])
    query, picture = (middle - start) / len(paths), (time.process_time() - middle) / len(paths)
    print(f"CPU-seconds: {query:.3f} a query, {picture:.3f} a picture")

    exact = reference(arguments.checkpoint, queries, paths)
    for name, ours, theirs in zip(("text", "picture"), (texts, pictures), exact, strict=True):
        cosines = (ours * theirs).sum(1)
        print(f"{name}: cosine {cosines.mean():.4f} on average, {cosines.min():.4f} at least")
    own = np.eye(len(paths), dtype=bool)
    for name, (by_text, by_picture) in {"converted": (texts, pictures), "original": exact}.items():
        scores = by_text @ by_picture.T
        first = (scores.argmax(1) == np.arange(len(paths))).sum()
        right, others = (scores[own] >= image.match).sum(), (scores[~own] >= image.match).sum()
        print(f"{name}: {first} first; {right} right pairs and {others} others match")


if __name__ == "__main__":
    main()
