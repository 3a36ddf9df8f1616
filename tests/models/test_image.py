import random
from io import BytesIO
from itertools import product

import numpy as np
import open_clip
import pytest
import torch
import transformers
from PIL import Image

from stackroom.core.errors import ModelError, UnreadableError
from tests.models import tiny_checkpoints
from tests.models.tiny_clip import COLOURS, SHAPES, draw


@pytest.fixture
def clip(with_local, clip_checkpoint):
    return with_local("image", clip_checkpoint).image


def png(picture):
    buffer = BytesIO()
    picture.save(buffer, "PNG")
    return buffer.getvalue()


def test_both_towers_match_open_clip(clip, clip_checkpoint):
    name = f"local-dir:{clip_checkpoint}"
    model, _, preprocess = open_clip.create_model_and_transforms(name)
    texts = ["a red circle", "  Ada’s CAFÉ,\n№ 1931!? ", "图表 😀", "", "blue square " * 40]
    noise = random.Random(0).randbytes
    sizes = [(32, 32), (333, 100), (45, 71), (5, 9)]
    pictures = [Image.frombytes("RGB", (w, h), noise(3 * w * h)) for w, h in sizes]
    with torch.no_grad():
        for_texts = model.eval().encode_text(open_clip.get_tokenizer(name)(texts), True)
        for_pictures = model.encode_image(torch.stack([*map(preprocess, pictures)]), True)

    assert np.allclose([clip.embed_query(text)[0] for text in texts], for_texts, atol=1e-4)
    assert np.allclose(clip.embed_pictures([*map(png, pictures)]), for_pictures, atol=1e-4)


def test_both_towers_of_siglip_match_transformers(with_local, tmp_path):
    folder = tiny_checkpoints.siglip(tmp_path / "siglip")
    siglip = with_local("image", folder).image
    texts = ["a red circle", "1931", "blue square " * 40]
    pictures = [draw("red", "circle", 1), draw("blue", "triangle", 1).resize((333, 100))]
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, pad_token="</s>")
    ids = tokenizer(texts, padding="max_length", truncation=True, max_length=16).input_ids
    pixels = transformers.AutoImageProcessor.from_pretrained(folder)(pictures, return_tensors="pt")
    with torch.no_grad():
        exact = transformers.SiglipModel.from_pretrained(folder)(torch.tensor(ids), **pixels)

    for_texts = np.vstack([siglip.embed_query(text) for text in texts])
    assert np.allclose(for_texts, exact.text_embeds, atol=0.03)
    assert np.allclose(siglip.embed_pictures([*map(png, pictures)]), exact.image_embeds, atol=0.03)


def test_another_architecture_is_refused(with_local, tmp_path):
    folder = tiny_checkpoints.embedder(tmp_path / "bert")
    (folder / "preprocessor_config.json").write_text("{}")
    with pytest.raises(ModelError, match="must be SigLIP, or in open_clip's format"):
        with_local("image", folder)


def test_a_query_finds_its_picture_among_unseen_ones(clip):
    classes = list(product(COLOURS, SHAPES))
    queries = np.vstack([clip.embed_query(f"a {colour} {shape}") for colour, shape in classes])
    for seed in range(5):
        vectors = clip.embed_pictures([png(draw(*pair, seed)) for pair in classes])
        assert list((queries @ vectors.T).argmax(axis=1)) == list(range(len(classes)))


def test_odd_pictures(clip):
    clear, white = Image.new("RGBA", (40, 40)), Image.new("L", (1, 50_000), "white")
    assert np.allclose(*clip.embed_pictures([png(clear), png(white)]))
    with pytest.raises(UnreadableError):
        clip.embed_pictures([b"not a picture"])


def test_a_weights_file_stands_for_its_folder(with_local, clip_checkpoint):
    image = with_local("image", clip_checkpoint / "open_clip_model.safetensors").image
    assert image.embed_query("a").shape == (1, 32)


def test_a_folder_without_weights_is_refused(with_local, tmp_path):
    with pytest.raises(ModelError, match="one open_clip weights file"):
        with_local("image", tmp_path)
