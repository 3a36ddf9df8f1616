import json
from dataclasses import replace

import pytest

from stackroom import to_json
from tests.memory.archive import FILES, HIRE, KEEPER, OWNER, is_recalled, teach
from tests.stand_ins import HashEmbedder

WRITTEN = "The Patient Heron has a daily hire of £1,850"


def test_a_repeated_question_gets_the_same_answer_from_no_model(archive, models, llm):
    llm.reads("£1,850", ("£1,850", f"{WRITTEN}."))
    first = archive.ask(HIRE)
    models.reader = models.reranker = models.embedder.embed_query = models.verifier = None
    again = archive.ask(HIRE)

    assert (first.usage.memory_hits, again.usage.memory_hits) == (0, 1)
    assert (again.usage.searches, again.usage.prompt_tokens) == (0, 0)
    assert again.sentences[0].origin == "written"
    assert len(again.evidence) >= 5
    assert replace(again, usage=first.usage, tree=first.tree) == first
    assert json.loads(to_json(again)).keys() == json.loads(to_json(first)).keys()
    assert [step.origin for step in again.tree] == ["memory"]


def test_a_computed_answer_keeps_its_formula(stocked, llm):
    library = stocked(
        {"a.txt": "Alder Mill was founded in 1902.", "b.txt": "Birch Forge was founded in 1888."}
    )
    llm.intents["first"] = "English | earliest | Alder Mill; Birch Forge | When was # founded?"
    llm.reads("1902", asked="Alder")
    llm.reads("1888", asked="Birch")
    question = "Which was founded first, Alder Mill or Birch Forge?"
    first, again = library.ask(question), library.ask(question)

    assert again.usage.memory_hits == 1
    assert again.sentences[-1].operands
    assert (again.sentences, again.citations) == (first.sentences, first.citations)


def test_a_rewording_is_recalled_and_a_near_miss_is_not(archive):
    archive.ask(OWNER)
    assert is_recalled(archive, "who is the owner of the sable wren")
    assert not is_recalled(archive, "Who owned the Sable Wren?")


def test_without_memory_nothing_is_read_or_kept(archive):
    archive.ask(HIRE, memory=False)
    assert not list(archive.path.glob("memory*"))
    archive.ask(HIRE)
    assert not is_recalled(archive, HIRE, memory=False)


def test_only_finished_answers_are_kept(archive):
    def interrupt(progress):
        if progress.stage == "Comparing the sources":
            raise KeyboardInterrupt

    assert archive.ask("Who built the breakwater?").status != "answered"
    assert archive.ask(HIRE, on_progress=interrupt).status == "answered"
    archive.ask(OWNER, max_seconds=1e-9)
    assert archive.list_memory() == ()


def test_citations_follow_a_rename_and_a_moved_root(archive, folder):
    archive.ask(HIRE)
    (folder / "charters/heron.txt").rename(folder / "renamed.txt")
    moved = folder.rename(folder.with_name("moved"))
    archive.ingest(roots={"archive": moved})
    again = archive.ask(HIRE)

    assert again.usage.memory_hits == 1
    assert again.citations[0].source.path == str(moved / "renamed.txt")
    assert archive.list_memory()[0].docs == ("renamed.txt",)


def test_a_new_embedder_loses_nothing(archive, models):
    first = archive.ask(HIRE)
    archive.ask(OWNER)
    models.embedder = HashEmbedder("hash@2", window=12, synonyms={"rent": "hire"})
    archive.ingest()
    again = archive.ask(HIRE)

    assert (again.usage.memory_hits, again.usage.searches) == (1, 0)
    assert again.citations == first.citations
    assert archive.search_memory("rent")[0].questions == (HIRE,)


@pytest.mark.parametrize(
    ("lesser", "greater"),
    [
        ({"effort": "quick"}, {"effort": "standard"}),
        ({"effort": "standard"}, {"effort": "deep"}),
        ({"write": False}, {"write": True}),
        ({"doc": "charters/*"}, {}),
    ],
)
def test_a_finding_serves_a_lesser_request_but_not_a_greater(archive, lesser, greater):
    archive.ask(HIRE, **lesser)
    assert is_recalled(archive, HIRE, **lesser)
    assert not is_recalled(archive, HIRE, **greater)
    archive.forget(everything=True)
    archive.ask(HIRE, **greater)
    assert is_recalled(archive, HIRE, **lesser)


def test_other_models_or_another_planner_research_afresh(archive, models, monkeypatch):
    archive.ask(HIRE)
    assert not is_recalled(archive, HIRE, planner="sequential")
    stronger = models.identities() | {"final_reader": "large@1"}
    monkeypatch.setattr(models, "identities", lambda: stronger)
    assert not is_recalled(archive, HIRE)


def test_a_finding_made_without_vectors_does_not_outlast_their_arrival(stocked, models):
    teach(models)
    library = stocked(FILES, vectors=False)
    library.ask(HIRE)
    assert is_recalled(library, HIRE)
    library.ingest()
    assert not is_recalled(library, HIRE)


def test_a_written_finding_is_quoted_when_no_writing_is_wanted(archive, llm):
    llm.reads("£1,850", ("£1,850", f"{WRITTEN}."))
    archive.ask(HIRE)
    again = archive.ask(HIRE, write=False)
    assert again.usage.memory_hits == 1
    assert [s.text for s in again.sentences] == [FILES["charters/heron.txt"]]


def test_filters_bind_a_recalled_answer(archive):
    archive.ask(HIRE)
    within = archive.ask(HIRE, doc="charters/*")
    assert within.usage.memory_hits == 1
    assert {hit.source.doc for hit in within.evidence} == {
        "charters/heron.txt",
        "charters/wren.txt",
    }
    assert archive.ask(HIRE, doc="notes/*").answer is None


def test_dates_bind_a_recalled_answer(stocked, models):
    teach(models)
    mail = "From: a@example.org\nSubject: Hire\nDate: 1 Mar {} 09:00 +0000\n\n{} {}."
    text = "The daily hire of the Patient Heron is"
    library = stocked(
        {"a.eml": mail.format(2023, text, "£1,850"), "b.eml": mail.format(2024, text, "£2,100")}
    )
    for hits in (0, 1):
        early, late = library.ask(HIRE, before="2024"), library.ask(HIRE, after="2023")
        assert (early.answer, late.answer) == ("£1,850", "£2,100")
        assert early.usage.memory_hits == late.usage.memory_hits == hits


def test_a_file_renamed_into_a_filter_is_not_hidden(archive, folder):
    archive.ask(HIRE, doc="charters/*")
    (folder / "key.txt").rename(folder / "charters/key.txt")
    archive.ingest()
    assert not is_recalled(archive, HIRE, doc="charters/*")


def test_evidence_is_made_up_to_five_hits(stocked, models):
    teach(models)
    stocked({"key.txt": FILES["key.txt"]}).ask(KEEPER)
    again = stocked({name: text for name, text in FILES.items() if "notes" in name}).ask(KEEPER)
    assert again.usage.memory_hits == 1
    assert len(again.evidence) >= 5
