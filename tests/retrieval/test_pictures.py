"""The CLIP path for real, on a tiny model that these tests train."""

import copy
import io
import json
import os
from itertools import product

import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from stackroom import InputError, ModelError, evaluate
from stackroom.core.settings import load_settings
from stackroom.models.installed import InstalledModels
from tests.asking import cited_docs
from tests.files import docs, lines
from tests.models import tiny_clip

PICTURES = {
    f"IMG_{number:02}.png": subject
    for number, subject in enumerate(product(tiny_clip.COLOURS[:3], tiny_clip.SHAPES))
}


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clip")
    source = tiny_clip.convert(tiny_clip.train(folder / "checkpoint"), folder / "models")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STACKROOM_MODELS", os.fspath(folder / "models"))
        image = InstalledModels(load_settings(folder, models={"image": source})).image
    image.match = 0.6  # Its cosines spread far wider than a real CLIP's.
    return image


def png(colour, shape, seed=1):
    data = io.BytesIO()
    tiny_clip.draw(colour, shape, seed).save(data, "PNG")
    return data.getvalue()


def report_with(picture):
    data = io.BytesIO()
    canvas = Canvas(data)
    canvas.drawString(72, 740, "Minutes of the harbour board.")
    canvas.showPage()
    canvas.drawString(72, 740, "The board then adjourned until the following week.")
    canvas.drawImage(ImageReader(io.BytesIO(picture)), 200, 300, 200, 200)
    canvas.save()
    return data.getvalue()


@pytest.fixture
def album(stocked, models, clip, monkeypatch):
    monkeypatch.setattr(models, "image", clip)
    files = {name: png(*subject) for name, subject in PICTURES.items()}
    files["minutes.pdf"] = report_with(png("yellow", "circle"))
    return stocked(files | {"tides.txt": "The tide gauge was mended."})


def test_words_find_the_right_uncaptioned_picture(album, cli):
    for name, (colour, shape) in PICTURES.items():
        hit = json.loads(cli("search", f"a {colour} {shape}", "--json").stdout)["hits"][0]
        assert (hit["source"]["doc"], hit["kind"], hit["text"]) == (name, "figure", "")
        assert hit["ranks"] == {"image": 1, "best_image": 1}

    source = album.search("a yellow circle").hits[0].source
    assert (source.doc, source.page) == ("minutes.pdf", 2)
    assert source.boxes[0].left == pytest.approx(200 / 595, abs=0.01)


def test_pictures_do_not_crowd_out_text(album):
    assert docs(album, "when was the gauge mended")[0] == "tides.txt"


def test_a_picture_finds_its_like(album, tmp_path):
    (tmp_path / "example.png").write_bytes(png("green", "square", seed=5))
    assert PICTURES[docs(album, "", image=tmp_path / "example.png")[0]] == ("green", "square")
    assert docs(album, "", image=tmp_path / "example.png", doc="*.pdf") == ["minutes.pdf"]
    with pytest.raises(InputError, match="as a picture"):
        album.search(image=__file__)


def test_an_image_model_installed_later_needs_no_new_parse(stocked, models, clip):
    library = stocked({"a.png": png("red", "circle"), "b.png": png("blue", "square")})
    with pytest.raises(ModelError, match="No image model is installed"):
        library.search("a red circle", mode="image")
    models.image = clip
    result = library.ingest()
    assert (result.parsed, result.embedded) == (0, 2)
    assert library.status().models["image"] == clip.identity
    assert docs(library, "a blue square", mode="image") == ["b.png", "a.png"]


def test_nothing_stays_pending_without_the_image_model(stocked, models, clip):
    models.image = clip
    library = stocked({"a.png": png("red", "circle")})
    models.image, told = None, []
    stocked({"b.png": png("blue", "square")}, on_progress=told.append)
    assert (library.status().pending_vectors, library.status().warnings) == (0, ())
    assert any("no longer installed" in progress.stage for progress in told)
    models.image = clip
    assert library.ingest().embedded == 1
    assert docs(library, "a red circle", mode="image") == ["a.png", "b.png"]


def test_another_models_vectors_are_not_searched_and_the_next_ingest_makes_new_ones(album, models):
    models.image = copy.copy(models.image)
    models.image.identity = "other@1"
    found = album.search("the gauge and a red circle")
    assert not any("image" in hit.ranks for hit in found.hits)
    assert any("picture vectors were made by" in warning for warning in found.warnings)
    with pytest.raises(ModelError, match="other@1"):
        album.search("a red circle", mode="image")

    result = album.ingest()
    assert (result.parsed, result.embedded) == (0, len(PICTURES) + 1)
    assert PICTURES[docs(album, "a red circle")[0]] == ("red", "circle")
    assert album.search("a red circle").warnings == ()


def test_without_pictures_a_query_leaves_the_image_model_alone(stocked, models, clip, monkeypatch):
    models.image = clip
    library = stocked({"tides.txt": "The tide gauge was mended."})
    monkeypatch.setattr(type(models), "image", property(pytest.fail), raising=False)
    assert docs(library, "a photo of the gauge") == ["tides.txt"]
    assert library.ask("Which photo shows the gauge?").answer is None


def test_ask_names_the_document_with_a_picture_and_cites_the_figure(album, llm):
    llm.intents["picture"] = "English | picture | a yellow circle"
    answer = album.ask("Which document has a picture of a yellow circle?")
    assert (answer.status, answer.answer) == ("answered", "minutes.pdf")
    [citation] = answer.citations
    assert (citation.kind, citation.source.page) == ("figure", 2)
    assert citation.source.boxes[0].left == pytest.approx(200 / 595, abs=0.01)
    assert album.list_memory() == ()  # Another document may gain such a picture.


def test_without_a_chat_model_ask_shows_the_picture(album):
    answer = album.ask("a yellow circle?")
    assert (answer.status, answer.answer, cited_docs(answer)) == ("partial", None, ["minutes.pdf"])


@pytest.mark.parametrize("described", ["the tide gauge", "none"])
def test_words_about_a_thing_are_not_taken_for_its_picture(stocked, llm, described):
    llm.intents["picture"] = f"English | picture | {described}"
    llm.reads("tide gauge", "The tide gauge was mended.")
    library = stocked({"tides.txt": "The tide gauge was mended."})
    assert library.ask("Which document has a picture of the tide gauge?").status == "partial"


def test_a_set_of_photos_runs_through_eval(album, folder, tmp_path):
    folder.rename(tmp_path / "corpus")
    asked = (
        {"id": name, "question": "a {} {}".format(*subject), "evidence": [{"doc": name}]}
        for name, subject in PICTURES.items()
    )
    (tmp_path / "questions.jsonl").write_text(lines(*asked))
    assert evaluate(tmp_path, work_dir=tmp_path / "work").metrics["recall@1"] == 1


def test_a_picture_that_matches_only_by_a_name_is_not_said_to_hold_the_answer(album, llm):
    assert album.ask("a yellow circle?").status == "partial"
    llm.intents["Circle"] = "English | value | Yellow Circle"
    assert album.ask("a Yellow Circle?").status == "not_found"
