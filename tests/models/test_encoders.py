import re
import shutil

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import save_file

from stackroom.core.errors import ModelError
from stackroom.models.install.checkpoints import local_checkpoint
from stackroom.models.layout import OPTIONS, read_json
from tests.models import tiny_checkpoints
from tests.models.tiny_checkpoints import write_json

TEXTS = ["a ferry", "the harbour closed in 1931.", "zzz, 42?"]


def reference(folder, *texts, auto_class=transformers.AutoModel):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    with torch.no_grad():
        return auto_class.from_pretrained(folder)(**tokenizer(*texts, return_tensors="pt"))[0][0]


def assert_same_direction(vector, expected):
    assert np.linalg.norm(vector) == pytest.approx(1)
    assert vector @ (expected / expected.norm()).numpy() > 0.998


def test_e5_vectors_match_transformers_with_its_prefixes(models, checkpoints):
    folder = checkpoints["embedder"]
    (query,) = models.embedder.embed_query("ferry")
    assert_same_direction(query, reference(folder, "query: ferry").mean(0))
    for text, vector in zip(TEXTS, models.embedder.embed_passages(TEXTS), strict=True):
        assert_same_direction(vector, reference(folder, f"passage: {text}").mean(0))


def test_an_instructed_e5_takes_an_instruction_and_bare_passages(with_local, tmp_path):
    folder = tiny_checkpoints.embedder(tmp_path / "multilingual-e5-large-instruct")
    embedder = with_local("embedder", folder).embedder
    (query,), (passage,) = embedder.embed_query("ferry"), embedder.embed_passages(["ferry"])
    assert_same_direction(passage, reference(folder, "ferry").mean(0))
    options = read_json(next((tmp_path / "models").rglob(OPTIONS)))
    assert re.fullmatch(r"Instruct: .+\nQuery: ", options["query_prefix"])
    assert not np.allclose(query, passage)


@pytest.mark.parametrize(
    ("write", "name"), [(save_file, "model.safetensors"), (torch.save, "pytorch_model.bin")]
)
def test_pooling_projection_and_prompts_come_from_the_checkpoint(with_local, tmp_path, write, name):
    folder = tiny_checkpoints.embedder(tmp_path / "other", pooling="cls_token")
    write_json(folder / "config_sentence_transformers.json", {"prompts": {"query": "find: "}})
    modules = [*read_json(folder / "modules.json"), {"path": "3_Dense", "type": "models.Dense"}]
    write_json(folder / "modules.json", modules)
    dense = {"in_features": 32, "out_features": 8, "bias": False, "activation_function": "nn.Tanh"}
    write_json(folder / "3_Dense/config.json", dense)
    weight = torch.randn(8, 32) / 8
    write({"linear.weight": weight}, folder / "3_Dense" / name)
    assert f"3_Dense/{name}" in local_checkpoint("embedder", folder).names

    embedder = with_local("embedder", folder).embedder
    (query,), (passage,) = embedder.embed_query("ferry"), embedder.embed_passages(["ferry"])
    assert_same_direction(query, (weight @ reference(folder, "find: ferry")[0]).tanh())
    assert_same_direction(passage, (weight @ reference(folder, "ferry")[0]).tanh())


def test_a_vector_does_not_depend_on_its_batch(models):
    alone = [models.embedder.embed_passages([text])[0] for text in TEXTS]
    assert np.array_equal(models.embedder.embed_passages(TEXTS), alone)


def test_the_window_is_exactly_what_is_read(models):
    embedder = models.embedder
    start = "a " * (embedder.window - 1)
    assert embedder.count_tokens([start + "b", "a " * 500]) == [embedder.window, 500]
    last, other, beyond = embedder.embed_passages([start + "b", start + "c", start + "b c"])
    assert not np.array_equal(last, other)
    assert np.array_equal(last, beyond)


def test_odd_input_is_plain_text(models):
    assert models.embedder.count_tokens(["[SEP]"]) == models.embedder.count_tokens(["[sep]"])
    assert np.isfinite(models.embedder.embed_passages(["", "\0", "caf\udce9"])).all()
    assert np.isfinite(models.reranker.score("q " * 500, ["", "caf\udce9", "a " * 500])).all()
    assert len(models.embedder.embed_passages([])) == 0
    assert models.reranker.score("a", []) == []


def test_reranker_logits_match_transformers(models, checkpoints):
    auto_class = transformers.AutoModelForSequenceClassification
    expected = [
        float(reference(checkpoints["reranker"], "when?", text, auto_class=auto_class))
        for text in TEXTS
    ]
    assert np.ptp(expected) > 0.2
    assert models.reranker.score("when?", TEXTS) == pytest.approx(expected, abs=0.06)


def test_an_embedder_is_not_given_a_random_head_to_make_it_a_reranker(with_local, checkpoints):
    with pytest.raises(ModelError, match="no weights for classifier"):
        with_local("reranker", checkpoints["embedder"])


def test_a_checkpoint_without_its_tokenizer_is_refused(with_local, checkpoints, tmp_path):
    without = shutil.ignore_patterns("tokenizer*", "vocab*")
    folder = shutil.copytree(checkpoints["embedder"], tmp_path / "bare", ignore=without)
    with pytest.raises(ModelError, match="tokenizer files are missing"):
        with_local("embedder", folder)
