import json
import random
from dataclasses import replace

import ir_measures
import pytest

from stackroom import InputError, LibraryError, Scorecard, compare, evaluate, to_json
from stackroom.evaluation.metrics import exact_match, f1, ndcg, recall
from tests.files import lines, pdf


def question(id, text, answers=(), evidence=(), **more):
    places = [{"doc": doc, "page": page} for doc, page in evidence]
    return {"id": id, "question": text, "answers": list(answers), "evidence": places, **more}


@pytest.fixture
def run(tmp_path, models):
    corpus = tmp_path / "set" / "corpus"
    corpus.mkdir(parents=True)
    (corpus / "a.pdf").write_bytes(pdf(["Herons nest on the Calf."], ["Oda Fenn owns the mill."]))
    (corpus / "b [1].txt").write_text("The quay was built in 1931.")
    (corpus.parent / "questions.jsonl").write_text(
        lines(
            question("1", "Who owns the mill?", ["Fenn"], [("a.pdf", 2)]),
            question("2", "Where do herons nest?", ["Calf"], [("a.pdf", 1), ("a.pdf", 9)]),
            question("3", "When was the quay built?", ["1931"], [("b [1].txt", None)]),
            question("4", "What is the salary of the pilot?", doc="b [1].txt"),
        )
    )
    models.reader.knows("Oda Fenn", asked="owns")
    models.reader.knows("1931", asked="quay")
    return lambda **options: evaluate(corpus.parent, work_dir=tmp_path / "work", **options)


@pytest.mark.parametrize("seed", range(20))
def test_ranking_metrics_agree_with_ir_measures(seed):
    rng = random.Random(seed)
    docs = [f"d{n}" for n in range(25)]
    ranking, relevant = rng.sample(docs, rng.randint(1, 20)), rng.sample(docs, rng.randint(1, 14))
    measures = [ir_measures.R @ 5, ir_measures.nDCG @ 10]
    theirs = ir_measures.calc_aggregate(
        measures,
        {"q": dict.fromkeys(relevant, 1)},
        {"q": {doc: -float(rank) for rank, doc in enumerate(ranking)}},
    )
    ours = [recall(ranking, relevant, 5), ndcg(ranking, relevant, 10)]
    assert ours == pytest.approx([theirs[measure] for measure in measures])


def test_answers_are_scored_without_case_articles_or_punctuation():
    assert exact_match("The Calf.", "calf") == 1
    assert (exact_match("Oda Fenn", "Fenn"), f1("Oda Fenn", "Fenn")) == (0, pytest.approx(2 / 3))
    assert f1("", "Fenn") == 0


def test_retrieval_is_scored_by_page(run):
    result = run()
    assert [card.metrics.get("recall@1") for card in result.questions] == [1, 0.5, 1, None]
    assert (result.metrics["recall@5"], result.counts["recall@5"]) == (0.8333, 3)
    assert [card.half for card in result.questions] == ["a", "a", "b", "b"]


def test_answers_abstention_and_cost(run):
    result = run(task="answer", write=False)
    assert [card.answer for card in result.questions] == ["Oda Fenn", None, "1931", None]
    assert (result.metrics["em"], result.metrics["f1"]) == (0.3333, 0.5556)
    assert (result.metrics["answered"], result.metrics["unanswerable_declined"]) == (0.6667, 1)
    assert result.metrics["searches"] >= 1
    assert result.metrics["prompt_tokens"] == 0


def test_the_chat_models_tokens_are_counted(run, llm):
    assert run(task="answer").metrics["prompt_tokens"] > 0


def test_an_interrupted_run_resumes(run):
    def stop(progress):
        if (progress.stage, progress.done) == ("Scoring", 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(on_progress=stop)
    assert run().resumed == 2
    assert run(mode="lexical").resumed == 0


def test_the_library_and_model_calls_are_reused_except_when_timing(run, models, tmp_path):
    first = run(task="answer")
    spent = models.reranker.calls, len(models.embedder.embedded), len(models.chat.prompts)
    next(tmp_path.glob("work/*/checkpoints.sqlite")).unlink()
    assert run(task="answer") == first
    assert (models.reranker.calls, len(models.embedder.embedded), len(models.chat.prompts)) == spent
    timed = run(task="answer", timing=True)
    assert (timed.resumed, models.reranker.calls > spent[0]) == (0, True)
    assert "seconds" in timed.metrics.keys() - first.metrics.keys()


def test_a_library_of_other_documents_is_left_alone(run, stocked):
    library = stocked({"private.txt": "Mine."})
    assert "holds other documents" in run(library=library.path).warnings[0]
    assert len(library.status().documents) == 1


def test_the_paired_interval_sees_a_steady_gain_through_noise(run, tmp_path):
    rng = random.Random(0)
    levels = [rng.random() for _ in range(60)]
    base = run()

    def scored(gain):
        cards = (
            Scorecard(id=str(n), kind="", half="a", metrics={"f1": level + gain()})
            for n, level in enumerate(levels)
        )
        return replace(base, questions=tuple(cards))

    (tmp_path / "a.json").write_text(to_json(scored(lambda: 0)))
    (steady,) = compare(tmp_path / "a.json", scored(lambda: rng.uniform(0, 0.04))).differences
    (noisy,) = compare(tmp_path / "a.json", scored(lambda: rng.choice([-0.5, 0.5]))).differences
    assert 0.01 < steady.low < steady.difference < steady.high < 0.03
    assert noisy.low < 0 < noisy.high


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{oops", "line 5 is not a question"),
        (json.dumps({"id": "9"}), "line 5: the field 'question' is missing"),
        (json.dumps(question("1", "Again?")), "used twice"),
        (json.dumps(question("9", None)), "must be strings"),
        (json.dumps({"question": "Who?", "answer": "Fenn"}), 'under "answers", not "answer"'),
        (json.dumps(question("9", "Who?", [{"text": "Fenn"}])), "a list of strings"),
        (json.dumps(question("9", "Who?", doc=5)), "must be strings"),
        (json.dumps({"question": "Who?", "evidence": ["a.pdf"]}), "must be a list of"),
        *(
            (json.dumps(question("9", "Who?", evidence=[("a.pdf", page)])), "whole numbers from 1")
            for page in (0, 1.5, float("inf"))
        ),
    ],
)
def test_a_faulty_question_is_named_by_its_line(run, tmp_path, line, message):
    with (tmp_path / "set" / "questions.jsonl").open("a") as file:
        file.write(line)
    with pytest.raises(InputError, match=message):
        run()


def test_any_line_ending_will_do_and_damaged_text_is_named(run, tmp_path):
    path = tmp_path / "set" / "questions.jsonl"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))
    assert len(run().questions) == 4
    path.write_bytes("Café déjà vu".encode("utf-16")[:-1] + b"\xd8a\0")
    with pytest.raises(InputError, match=r"Cannot read .*questions\.jsonl"):
        run()


def test_a_run_that_scores_nothing_says_so(run, tmp_path):
    (tmp_path / "set" / "questions.jsonl").write_text(lines(question("1", "Who?")))
    assert "Nothing was scored" in run().warnings[0]


def test_a_damaged_checkpoint_file_is_named(run, tmp_path):
    run(limit=1)
    next(tmp_path.rglob("checkpoints.sqlite")).write_bytes(b"not a database" * 20)
    with pytest.raises(LibraryError, match=r"checkpoints\.sqlite.*delete the file"):
        run()


@pytest.mark.parametrize("metrics", [3, {"f1": None}, {"f1": float("nan")}])
def test_a_saved_run_must_hold_numbers(tmp_path, metrics):
    card = {"id": "1", "kind": "", "half": "a", "metrics": metrics}
    (path := tmp_path / "run.json").write_text(json.dumps({"set": "s", "questions": [card]}))
    with pytest.raises(InputError, match="is not a run saved by"):
        compare(path, path)


def test_nulls_are_absent_and_zero_is_an_answer(run, tmp_path):
    asked = {"id": None, "question": "How many?", "kind": None}
    given = lines(*(asked | {"answers": answers} for answers in (0, [None], [""])))
    (tmp_path / "set" / "questions.jsonl").write_text(given)
    cards = run(task="answer").questions
    assert [(card.id, card.kind) for card in cards] == [(id, "unspecified") for id in "123"]
    assert ["f1" in card.metrics for card in cards] == [True, False, False]


def test_options_are_checked_first_and_an_idle_one_is_named(run, tmp_path):
    with pytest.raises(InputError, match="Unknown mode"):
        run(mode="words")
    assert not (tmp_path / "work").exists()
    assert run(mode="lexical").warnings == ()
    assert "mode has no effect" in run(mode="lexical", task="answer").warnings[0]


def test_a_path_may_start_at_the_home_folder(run, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "run.json").write_text(to_json(evaluate("~/set", work_dir="~/kept")))
    assert (tmp_path / "kept").is_dir()
    assert compare("~/run.json", "~/run.json").differences
