"""A tiny open_clip model, trained in seconds on coloured shapes that are drawn here."""

import json
import random
from itertools import product
from pathlib import Path

from PIL import Image, ImageDraw

from stackroom.core.progress import ignore_progress
from stackroom.core.settings import Settings
from stackroom.models.folder import ModelFolder
from stackroom.models.install.steps import install
from stackroom.models.profiles import choose_models

COLOURS = ("red", "green", "blue", "yellow")
SHAPES = ("circle", "square", "triangle")

_SIDE = 32
_CONFIG = {
    "embed_dim": 32,
    "vision_cfg": {
        "image_size": _SIDE,
        "patch_size": 8,
        "layers": 1,
        "width": 32,
        "head_width": 16,
    },
    "text_cfg": {"context_length": 16, "vocab_size": 49408, "width": 16, "heads": 2, "layers": 1},
}
_CAPTIONS = ("a {} {}", "{} {}", "a picture of a {} {}", "the {} {}")


def draw(colour, shape, seed):
    """A 256-pixel picture. The seed varies the size and the place; training uses negative ones."""
    chance = random.Random(f"{colour} {shape} {seed}")
    radius = chance.randint(84, 100)
    x, y = (128 + chance.randint(-10, 10) for _ in "xy")
    left, top, right, bottom = x - radius, y - radius, x + radius, y + radius
    picture = Image.new("RGB", (256, 256), "white")
    pen = ImageDraw.Draw(picture)
    if shape == "triangle":
        pen.polygon([(x, top), (right, bottom), (left, bottom)], fill=colour)
    else:
        {"circle": pen.ellipse, "square": pen.rectangle}[shape]((left, top, right, bottom), colour)
    return picture


def train(folder):
    """Save the trained model in `folder`, laid out like an open_clip repository on the hub."""
    import open_clip
    import torch
    from safetensors.torch import save_file

    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    preprocessing = {"mean": open_clip.OPENAI_DATASET_MEAN, "std": open_clip.OPENAI_DATASET_STD}
    config = {"model_cfg": _CONFIG, "preprocess_cfg": preprocessing}
    (folder / "open_clip_config.json").write_text(json.dumps(config))

    torch.manual_seed(0)
    name = f"local-dir:{folder}"
    model, _, preprocess = open_clip.create_model_and_transforms(name, load_weights=False)
    tokenizer = open_clip.get_tokenizer(name)
    classes = list(product(COLOURS, SHAPES))
    pictures = torch.stack(
        [torch.stack([preprocess(draw(*pair, -n)) for n in range(1, 65)]) for pair in classes]
    )
    captions = [tokenizer([caption.format(*pair) for pair in classes]) for caption in _CAPTIONS]

    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # Faster at this size, and the result is the same on any core count.
    try:
        _fit(model, pictures, torch.stack(captions))
    finally:
        torch.set_num_threads(threads)
    save_file(model.state_dict(), folder / "open_clip_model.safetensors")
    return folder


def convert(folder, models_dir):
    """Install only this model, and return the source to give for the `image` role."""
    source = str(folder)
    settings = Settings(library=Path(), models_dir=Path(models_dir), models={"image": source})
    spec = choose_models("compact", settings)["image"]
    install(spec, ModelFolder(settings.models_dir), ignore_progress)
    return source


def _fit(model, pictures, captions, steps=1000):
    import torch
    from torch.nn.functional import cross_entropy

    model.token_embedding.requires_grad_(False)  # Most of the weights; random ones will do.
    optimiser = torch.optim.Adam([p for p in model.parameters() if p.requires_grad])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    labels = torch.arange(len(pictures))
    for _ in range(steps):
        batch = pictures[labels, torch.randint(pictures.shape[1], labels.shape)]
        texts = captions[torch.randint(len(captions), labels.shape), labels]
        logits = 10 * model.encode_image(batch, True) @ model.encode_text(texts, True).T
        optimiser.zero_grad()
        (cross_entropy(logits, labels) + cross_entropy(logits.T, labels)).backward()
        optimiser.step()
        schedule.step()
