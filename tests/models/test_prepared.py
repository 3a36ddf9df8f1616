import os

import numpy as np
import pytest

from stackroom.models.runtimes import onnx_network
from stackroom.models.runtimes import prepared as module
from stackroom.models.runtimes.onnx_network import Network
from stackroom.models.runtimes.prepared import Prepared


class OutputFolder:
    def __init__(self, folder):
        self.model = folder / "model"
        self.model.write_text("weights")
        self.prepared = Prepared(folder / "prepared")
        self.made = []

    def load(self, variant="a"):
        def write(folder):
            self.made.append(variant)
            (folder / "data").write_text(variant * 100)

        return self.prepared.load(self.model, variant, write, lambda f: (f / "data").read_text())


@pytest.fixture
def cache(tmp_path):
    return OutputFolder(tmp_path)


def test_each_variant_of_each_version_of_a_model_is_made_once(cache):
    assert [cache.load(variant) for variant in "aba"] == ["a" * 100, "b" * 100, "a" * 100]
    cache.model.write_text("other weights")
    cache.load("a")
    assert cache.made == ["a", "b", "a"]


@pytest.mark.parametrize(
    "damage", [lambda f: f.write_text("a" * 99 + "b"), lambda f: f.write_text(""), os.remove]
)
def test_a_damaged_entry_is_made_again(cache, damage):
    cache.load()
    damage(next(cache.prepared.root.glob("*/data")))
    assert cache.load() == cache.load() == "a" * 100
    assert cache.made == ["a", "a"]


def test_a_folder_that_cannot_be_written_gives_nothing(cache):
    cache.prepared.root.write_text("in the way")
    assert cache.load() is None


def test_a_write_that_fails_leaves_nothing(cache):
    def write(folder):
        (folder / "data").write_text("half")
        raise OSError("No space left on device")

    assert cache.prepared.load(cache.model, "a", write, read=str) is None
    assert not any(cache.prepared.root.iterdir())


def test_what_has_gone_unused_longest_makes_way(cache, monkeypatch):
    monkeypatch.setattr(module, "_MOST_BYTES", 250)
    for variant in "ab":
        cache.load(variant)
    for entry in cache.prepared.root.iterdir():
        os.utime(entry, (0, 0))
    for variant in "acab":
        cache.load(variant)
    assert cache.made == ["a", "b", "c", "b"]


def test_a_network_is_optimised_once_and_gives_the_same_if_that_cannot_be_kept(
    compact, tmp_path, monkeypatch
):
    path = next(compact.models_dir.glob("embedder/*/model.onnx"))
    opened, open_graph = [], onnx_network._open

    def recording(graph, **options):
        opened.append(graph)
        return open_graph(graph, **options)

    def output(root):
        inputs = {"ids": np.arange(9), "types": np.zeros(9, np.int64)}
        return Network(path, Prepared(root)).run([inputs], lambda given: given)

    monkeypatch.setattr(onnx_network, "_open", recording)
    first, second = output(tmp_path), output(tmp_path)
    assert opened.count(path) == 1
    assert np.array_equal(first, second)
    assert np.array_equal(first, output(path / "under a file"))
