"""Tasks, scores, pairs, and the verdict on an adapter."""

from itertools import islice
from types import SimpleNamespace

import pytest

from stackroom.library import engine_of
from stackroom.models.runtimes.gguf.tunable_chat import Sample
from stackroom.reader.intent import Intent
from stackroom.reader.reading import read
from stackroom.retrieval.subject import Subject
from stackroom.tuning.clock import Clock
from stackroom.tuning.excerpts import Excerpts
from stackroom.tuning.held_out import judge
from stackroom.tuning.questions import Question, question_on
from stackroom.tuning.sampling import Sampler
from stackroom.tuning.scoring import Scorer
from stackroom.tuning.tasks import tasks_of
from tests.tuning.tiny import ANSWER, DECLINING, FILES, QUESTION, RETOLD, RIGHT, WRONG

FERRY, PIER = "[1] In 1894 the trust built the ferry.", "[2] This spring the pier needs paint."


@pytest.fixture
def view(stocked):
    with engine_of(stocked(dict(list(FILES.items())[:4]))).retriever() as retriever:
        yield retriever.view


@pytest.fixture
def excerpt(view, tmp_path):
    return next(Excerpts(view, tmp_path).unseen(aside=False))


@pytest.fixture
def tasks(excerpt, view, llm):
    return {task.kind: task for task in tasks_of(excerpt, Question(QUESTION, ANSWER), view, llm)}


@pytest.fixture
def score(tasks, view, models, llm):
    scorer = Scorer(view, models, llm)
    return lambda kind, text, finished=True: scorer.mark(tasks[kind], text, finished=finished).score


def test_tasks_have_the_products_prompts(tasks, excerpt, view, llm):
    read(Intent(question=QUESTION), excerpt, Subject(), view, llm)
    assert llm.calls == [("answer", tasks["read"].call.messages[-1].text)]
    assert "Not stated" in tasks["read"].call.grammar
    assert llm._heard(tasks["write"].call.messages)[0] == "section"
    withheld = tasks["withheld"].call.messages[-1].text
    assert QUESTION in withheld and "pier" in withheld and ANSWER not in withheld


def test_a_retelling_is_scored_on_the_lines_that_the_writer_shows(view, tmp_path, llm):
    first, second = islice(Excerpts(view, tmp_path).unseen(aside=False), 2)
    (task,) = tasks_of(first + second, None, view, llm)
    assert task.quotes == first[:1] and "[2]" not in task.call.messages[-1].text


def test_a_lead_in_is_retold_with_its_item_and_never_alone(stocked, tmp_path, llm):
    text = "Survey {0} found these faults in the harbour:\n\n- pier {0} needs fresh green paint."
    library = stocked({f"{n}.txt": text.format(n) for n in range(4)})
    with engine_of(library).retriever() as retriever:
        opening, item = next(Excerpts(retriever.view, tmp_path).unseen(aside=False))
        assert tasks_of((opening,), None, retriever.view, llm) == []
        for excerpt in (opening, item), (item,):
            (task,) = tasks_of(excerpt, None, retriever.view, llm)
            assert [quote.text for quote in task.quotes] == [opening.text, item.text]


def test_a_sentence_that_two_documents_share_is_on_one_side_only(stocked, tmp_path):
    shared = "Every survey of the harbour follows the same printed method."
    library = stocked({name: f"{shared} {text}" for name, text in list(FILES.items())[:4]})
    with engine_of(library).retriever() as retriever:
        excerpts = Excerpts(retriever.view, tmp_path)
        sides = [[q.text for e in excerpts.unseen(aside=side) for q in e] for side in (True, False)]
    assert [side.count(shared) for side in sides] == [1, 0]


@pytest.mark.parametrize(
    ("asked", "answer", "found", "is_kept"),
    [
        (QUESTION, ANSWER, ANSWER, True),
        (QUESTION, ANSWER, "the trust", False),
        (QUESTION, "1960", "1960", False),
        ("Was the ferry built in 1894?", ANSWER, ANSWER, False),
    ],
)
def test_a_question_needs_an_answer_in_the_text_that_the_reader_finds_too(
    excerpt, view, models, asked, answer, found, is_kept
):
    models.chat.rules["ferry was built"] = f"Question: {asked}\nAnswer: {answer}"
    models.reader.knows(found, "ferry")
    assert question_on(excerpt, view, models) == (Question(asked, answer) if is_kept else None)


def test_a_planted_order_makes_no_task(excerpt, view, models, llm):
    models.verifier.support = lambda claim, evidence: 0.99
    assert Sampler(Scorer(view, models, llm), Clock(None)).new_tasks(excerpt) == (None, [])


def test_reading(score, excerpt):
    line = excerpt[0].text
    padded, copied = f"{FERRY}\n{PIER}\nAnswer: 1894", f"[1] {line}\nAnswer: 1894"
    assert 1 == score("read", RIGHT) > score("read", padded) > score("read", copied) > 0
    miscited = RIGHT.replace("[1]", "[2]")
    for reply in WRONG, DECLINING, miscited, f"[1] {line}\nAnswer: {line}", FERRY:
        assert score("read", reply) == 0, reply
    assert score("read", RIGHT, finished=False) == 0


def test_with_the_source_withheld_only_declining_scores(score):
    assert score("withheld", DECLINING) == 1 > score("withheld", "Not stated. Search: x") > 0
    assert score("withheld", RIGHT) == 0


def test_writing(score, excerpt):
    assert score("write", RETOLD) == 1
    for reply in f"{RETOLD}\n{RETOLD}", f"{RETOLD}\n[1] Gulls nest.", "[1] The trust built it.":
        assert 0 < score("write", reply) < 1, reply
    line = excerpt[0].text
    copies = f"[1] {line}", f"[1] {line.partition(',')[0]}.", f"[1] So {line}"
    for reply in (*copies, FERRY.replace("1894", "1896"), FERRY.replace("[1]", "[2]"), ""):
        assert score("write", reply) == 0, reply


def test_a_retelling_that_the_writer_would_refuse_scores_nothing(stocked, models, llm, tmp_path):
    line = "The harbour trust spent £4,000 on the northern pier, according to survey {}."
    library = stocked({f"{n}.txt": line.format(n) for n in range(4)})
    with engine_of(library).retriever() as retriever:
        excerpt = next(Excerpts(retriever.view, tmp_path).unseen(aside=False))
        (task,) = tasks_of(excerpt, None, retriever.view, llm)
        scorer = Scorer(retriever.view, models, llm)
        kept, dropped, run_on = (
            scorer.mark(task, f"[1] On the pier the trust spent{rest}", finished=True)
            for rest in (" £4,000.", ".", " £4,000. The trust spent it.")
        )
    assert kept.passes and dropped.score == run_on.score == 0


def paired(replies, tasks, view, models):
    """The pairs, where each kind of task gets these replies in turn."""
    kinds = {task.call.messages[-1].text: kind for kind, task in tasks.items()}

    def sample(messages, **options):
        own = replies[kinds[messages[-1].text]]
        own.append(own.pop(0))
        return Sample(text=own[-1], finished=True, opening=(), request=(), reply=())

    sampler = Sampler(Scorer(view, models, SimpleNamespace(sample=sample)), Clock(None))
    return [(p["kind"], p["chosen"], p["rejected"]) for p in sampler.pairs(list(tasks.values()))]


def test_the_best_and_the_worst_make_a_pair_and_a_tie_none(tasks, view, models):
    padded = f"{FERRY}\n{PIER}\nAnswer: 1894"
    replies = {"read": [padded, WRONG, RIGHT], "withheld": [WRONG, DECLINING], "write": [RETOLD]}
    assert paired(replies, tasks, view, models) == [
        ("read", RIGHT, WRONG),
        ("withheld", DECLINING, WRONG),
    ]


def test_a_poor_reply_is_not_taught_for_being_less_bad(tasks, view, models, score):
    poor = "[1] The trust built it.\n[1] Gulls nest.\n[1] Terns nest.\n[1] Rats nest."
    assert 0.15 < score("write", poor) < 0.4
    replies = {"read": [WRONG], "withheld": [WRONG], "write": [poor, "[1] Gulls nest there."]}
    assert paired(replies, tasks, view, models) == []


def test_neither_copying_nor_declining_is_taught_alone(tasks, excerpt, view, models):
    write = [f"[1] {excerpt[0].text}", "[1] Gulls nest there."]
    replies = {"read": [WRONG, DECLINING], "withheld": [WRONG, DECLINING], "write": write}
    assert paired(replies, tasks, view, models) == []


def drafts(read, withheld, write, copied=0.3):
    scores = {"read": read, "withheld": withheld, "write": write}
    return {kind: {"score": score, "copied": copied} for kind, score in scores.items()}


@pytest.mark.parametrize(
    ("afterwards", "objection"),
    [
        ([drafts(0.6, 1, 0.6)] * 10, None),
        ([drafts(0, 1, 0.3)] * 10, "no higher"),  # It always declines.
        ([drafts(0.6, 1, 0.6)] * 2, "fewer than"),
        ([drafts(1, 0, 1)] + [drafts(0.2, 0, 0.3)] * 9, "chance"),
        ([drafts(0.1, 0, 1)] * 10, "answers questions worse"),
        ([drafts(1, 1, 0.2)] * 10, "writes worse"),
        ([drafts(0.6, 1, 0.6, copied=0.5)] * 10, "copies more"),
    ],
)
def test_the_verdict(afterwards, objection):
    verdict = judge([(drafts(0.2, 0, 0.3), each) for each in afterwards])
    assert verdict.before == 0.2
    assert objection in verdict.objection if objection else verdict.objection is None
