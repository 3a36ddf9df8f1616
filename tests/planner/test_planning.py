"""How `ask` searches, over small archives, with stand-ins for the models."""

from dataclasses import replace

import pytest

from tests.asking import chosen, cited, cited_docs
from tests.files import pdf

REPAIR = {
    "report.txt": "The cable repair was billed on invoice INV-2024-0071.",
    "mail.txt": "We withheld £48,000 from INV-2024-0071 last week.",
    "other.txt": "We withheld £900 from INV-2024-0072 last week.",
}
WITHHELD = "How much was withheld from the bill for the cable repair?"
INSURED = {
    "policy.txt": "The firm Wrenlow Mutual insures the mill, as Holt Brokers advised.",
    "wrenlow.txt": "Wrenlow Mutual was founded in 1888.",
    "holt.txt": "Holt Brokers is a firm that was founded in 1950.",
}
FOUNDED = "When was the firm that insures the mill founded?"


@pytest.fixture
def repair(ask, models):
    models.reader.knows("£48,000", "cable repair", "£48,000")
    return lambda **options: ask(REPAIR, WITHHELD, **options)


@pytest.fixture
def insured(ask, models, llm):
    llm.descriptions = ["the firm that insures the mill"]
    models.reader.knows("Wrenlow Mutual", "insures", asked="name of the firm")
    llm.reads("1888", asked="Wrenlow Mutual")
    return lambda **options: ask(INSURED, FOUNDED, **options)


def test_a_simple_question_takes_one_search_and_one_reading(ask, llm):
    llm.reads("Oda Fenn")
    answer = ask({"deed.txt": "Oda Fenn owns the mill."}, "Who owns the mill?")
    assert (answer.status, answer.usage.searches, answer.usage.proposals) == ("answered", 1, 0)
    assert len(llm.shown()) == 1
    assert len(answer.evidence) >= 5
    assert answer.warnings == ()


def test_the_small_reader_looks_up_alone_and_says_where_more_can_be_had(ask, models):
    models.reader.knows("Oda Fenn")
    answer = ask({"deed.txt": "Oda Fenn owns the mill."}, "Who owns the mill?")
    assert (answer.status, answer.usage.searches, answer.warnings) == ("answered", 1, ())
    unknown = ask({}, "Summarise the deed of the mill's rivals")
    assert unknown.status != "answered"
    assert "--profile standard" in unknown.warnings[-1]


@pytest.mark.parametrize("planner", ["mcts", "sequential"])
def test_an_invoice_number_is_followed_to_a_mail(ask, llm, planner):
    filler = {f"{n}.txt": f"A bill for repair {n} of a cable was paid much later." for n in "abcd"}
    files = REPAIR | {"mail.txt": "We kept £48,000 of INV-2024-0071 back."} | filler
    del files["other.txt"]
    llm.search = "INV-2024-0071 payment"
    llm.reads("£48,000")
    answer = ask(files, "How much was withheld when the cable repair was billed?", planner=planner)
    assert (answer.status, answer.answer) == ("answered", "£48,000")
    assert cited(answer) == [("report.txt", files["report.txt"]), ("mail.txt", files["mail.txt"])]
    assert chosen(answer)[-1] == ("model", "INV-2024-0071 payment")


def test_a_bridge_needs_no_chat_model(ask, models):
    files = {
        "lease.txt": "Rent for the mill is set out in Schedule B.",
        "schedule.md": "# Schedule B\n\nThe sum is 310 pounds.",
    }
    models.reader.knows("310 pounds")
    answer = ask(files, "What is the yearly rent for the mill?")
    assert (answer.answer, cited_docs(answer)) == ("310 pounds", ["lease.txt", "schedule.md"])


@pytest.mark.parametrize("planner", ["mcts", "sequential"])
def test_the_question_is_put_again_with_the_name_of_what_it_describes(insured, planner):
    answer = insured(planner=planner)
    assert (answer.status, answer.answer) == ("answered", "1888")
    assert chosen(answer) == [
        ("split", "What is the name of the firm that insures the mill?"),
        ("bridge", "When was Wrenlow Mutual founded?"),
    ]
    assert cited_docs(answer) == ["policy.txt", "wrenlow.txt"]
    assert [hit.source.doc for hit in answer.evidence[:2]] == ["policy.txt", "wrenlow.txt"]


@pytest.mark.parametrize("planner", ["parallel", "none"])
def test_the_planners_that_do_not_read_first_follow_no_name(insured, planner):
    answer = insured(planner=planner)
    assert "bridge" not in {step.origin for step in answer.tree}
    assert (answer.usage.searches == 1) == (planner == "none")


def test_a_name_that_the_passage_lacks_is_not_put_into_the_question(insured, models):
    models.reader.rules.insert(0, ("Leith Assurance", ("insures",), "name of"))
    assert not any("Leith" in step.query for step in insured().tree)


def test_mcts_goes_back_on_a_misleading_name_and_sequential_does_not(ask, models, llm):
    files = {
        "decoy.txt": "The name of the vessel that damaged the cable is sought by Ness Point.",
        "point.txt": "Ness Point is a station.",
        "fault.txt": "The cable was damaged by the vessel Sable Wren.",
        "charter.txt": "Sable Wren has Ulverne Towage for owner.",
    }
    llm.descriptions = ["the vessel that damaged the cable"]
    for name in "Ness Point", "Sable Wren":
        models.reader.knows(name, asked="name of")
    llm.reads("Ulverne Towage", asked="Sable Wren")
    question = "Who is the owner of the vessel that damaged the cable?"
    answer = ask(files, question)
    assert (answer.tree[1].found, answer.tree[1].chosen) == (files["decoy.txt"], False)
    assert cited_docs(answer) == ["fault.txt", "charter.txt"]
    assert ask({}, question, planner="sequential").answer is None


def test_a_comparison_is_computed_from_cited_values(ask, llm):
    files = {"a.txt": "Marl Bridge opened in 1931.", "b.txt": "Leith Mill opened in 1894."}
    llm.intents["first"] = "English | earliest | Marl Bridge; Leith Mill | When was # opened?"
    llm.reads("1931", asked="When was Marl")
    llm.reads("1894", asked="When was Leith")
    answer = ask(files, "Which opened first, Marl Bridge or Leith Mill?")
    computed = answer.sentences[-1]
    assert (answer.answer, computed.formula) == ("Leith Mill", "1894 < 1931")
    assert [(o.text, answer.citations[o.citation - 1].source.doc) for o in computed.operands] == [
        ("1931", "a.txt"),
        ("1894", "b.txt"),
    ]

    half = ask({"b.txt": "Leith Mill is by the river."}, answer.question)
    assert (half.status, half.answer, cited_docs(half)) == ("partial", None, ["a.txt"])
    assert half.missing == ("When was Leith Mill opened?",)


def test_a_comparison_is_made_though_the_model_spelt_its_subjects_out(ask, llm):
    llm.intents["larger"] = "English | greatest | loan; grant | How much is the loan or the grant?"
    llm.reads("£13 million", asked="the loan?")
    llm.reads("£6 million", asked="the grant?")
    files = {"a.txt": "The loan was £13 million. The grant was £6 million."}
    assert ask(files, "Which is larger, the loan or the grant?").answer == "loan"


def test_and_though_it_joined_them(ask, llm):
    llm.intents["same"] = "English | same | Leith and Tarvin | Which country is # in?"
    llm.reads("Norway", asked="Leith")
    llm.reads("Chile", asked="Tarvin")
    files = {"a.txt": "Leith is in Norway.", "b.txt": "Tarvin is in Chile."}
    answer = ask(files, "Are Leith and Tarvin in the same country?")
    assert (answer.status, answer.answer) == ("answered", "no")
    llm.sameness = 0.6
    answer = ask(files, "Do Leith and Tarvin lie in the same country?")
    assert (answer.status, answer.answer) == ("partial", "yes")


def test_a_comparison_that_code_could_not_make_is_never_sure(ask, llm):
    files = {"a.txt": "Marl Bridge and Leith Mill opened long ago."}
    llm.intents["first"] = "English | earliest | Marl Bridge; Leith Mill | When was # opened?"
    llm.reads("Leith Mill", asked="first")
    assert ask(files, "Which opened first, Marl Bridge or Leith Mill?").status == "partial"


def test_runs_repeat_exactly(insured):
    first, second = (replace(a, usage=replace(a.usage, seconds=0)) for a in (insured(), insured()))
    assert first == second


def test_more_effort_is_more_work(ask):
    works = [ask(REPAIR, WITHHELD, effort=each).usage.work for each in ("quick", "standard")]
    assert works[0] < works[1]


def test_ctrl_c_and_the_time_limit_give_the_best_so_far(insured):
    def interrupt(progress):
        if "Wrenlow" in progress.stage:
            raise KeyboardInterrupt

    stopped, late = insured(on_progress=interrupt), insured(max_seconds=1e-9)
    assert (stopped.status, stopped.evidence[0].source.doc) == ("not_found", "policy.txt")
    assert late.answer == "1888"  # Something is read before it gives up.
    assert all("Stopped early" in answer.warnings[-1] for answer in (stopped, late))


def test_a_question_that_names_a_page_is_answered_from_that_page_alone(ask, llm):
    first = ["Deed", "", "", "Oda Fenn owns the mill."]
    files = {"deed.pdf": pdf(first, ["Ivo Marl owns the mill now."], ["It rained."])}
    llm.reads("Oda Fenn")
    llm.reads("Ivo Marl")
    asked = (f"Who owns the mill, as stated on page {page}?" for page in ("1", "two", "3"))
    assert [ask(files, question).answer for question in asked] == ["Oda Fenn", "Ivo Marl", None]


def test_letterheads_do_not_crowd_out_the_answer(ask, models):
    heads = {f"{n}.md": f"Leith Mill\n\n# Note\n\nPaid {n}." for n in "abcdefghij"}
    models.reader.knows("1894")
    files = heads | {"past.txt": "Work began in 1894 on Leith Mill, whose wheel is the oldest."}
    answer = ask(files, "When did Leith Mill begin?", planner="none")
    assert "Leith Mill" not in [hit.text for hit in answer.evidence]
    assert answer.evidence[0].source.doc == "past.txt"


def test_no_prompt_overflows_a_small_window(insured, llm):
    answers = set()
    for llm.window in range(0, 1500, 150):
        answers.add(insured(effort="deep").answer)
    assert answers == {None, "1888"}


def test_the_name_found_on_the_way_is_no_sure_answer(ask, models, llm):
    llm.descriptions = ["the firm that insures the mill"]
    models.reader.knows("Wrenlow Mutual", "insures", asked="name of the firm")
    llm.reads("Wrenlow Mutual", asked="owns Wrenlow Mutual")
    answer = ask(INSURED, "Who owns the firm that insures the mill?")
    assert (answer.status, answer.answer) == ("partial", "Wrenlow Mutual")


def test_a_word_that_many_documents_share_is_no_bridge(ask, llm):
    films = {f"{n}.txt": f"It is a French film, released on {n} May 2015." for n in range(1, 12)}
    answer = ask(films | {"a.txt": "Salt Year is a French film."}, "When was Salt Year released?")
    assert len(llm.shown()) >= 1
    assert not [step for step in answer.tree if "French" in step.query]


def test_the_two_small_models_together_outvote_the_chat_model(ask, models, llm, monkeypatch):
    files = {"deed.txt": "Oda Fenn owns the mill, which Ivo Holt built."}
    llm.reads("Ivo Holt", ("Ivo Holt", "Ivo Holt owns the mill."))
    assert ask(files, "Who owns the mill?").status == "answered"
    monkeypatch.setattr(models.verifier, "support", lambda claim, evidence: 0.005)
    assert ask(files, "Who owns the mill?").status == "partial"


def test_a_number_that_the_model_made_up_is_not_turned_into_a_formula(ask, llm):
    files = {"a.txt": "The storm lasted 3 days and felled 40 trees."}
    llm.reads("900", "storm")
    reply = llm._reply
    llm._reply = lambda task, request, grammar: (
        "[1] It lasted 3 days and felled 40 trees.\nFormula: 40 + 3"
        if task == "answer" and "Answer: " not in grammar
        else reply(task, request, grammar)
    )
    assert ask(files, "What was the toll of the storm?").answer is None


def test_of_a_partys_reports_that_of_the_year_asked_about_comes_first(ask, llm):
    files = {
        "tessel-2021.md": "# Tessel Freight 2021\n\nIts fleet has 14 vans. Vans, vans and vans.",
        "tessel-2022.md": "# Tessel Freight 2022\n\nThe firm now runs a fleet of 19.",
    }
    answer = ask(files, "How many vans were in the fleet of Tessel Freight in FY2022?")
    assert answer.evidence[0].source.doc == "tessel-2022.md"


def test_a_name_is_not_read_again_for_a_formula_that_the_question_seemed_to_need(ask, llm):
    llm.intents["grew"] = "English | calculate | growth"
    llm.trust = 0.6
    llm.reads("Leith")
    answer = ask({"a.txt": "The Leith depot grew by 4%."}, "Which depot grew?")
    assert (answer.answer, len(llm.shown())) == ("Leith", 1)


@pytest.mark.parametrize(("other", "conflicts"), [("Salt Year", 1), ("Low Field", 0)])
def test_only_a_source_on_the_same_subject_can_dispute_an_answer(ask, llm, other, conflicts):
    files = {
        "a.txt": "The war film Salt Year was first released in cinemas in 1941.",
        "b.txt": f"The war film {other} was first released in cinemas in 1932.",
    }
    llm.reads("1941")
    llm.conflicts = [("The release", "1941", "1932")]
    assert len(ask(files, "When was the war film Salt Year released?").conflicts) == conflicts


def test_a_question_in_casual_words_is_searched_for_in_the_documents_own(ask, llm):
    recitals = [[f"Tessel Freight shall keep record {n}."] for n in range(1, 9)]
    files = {"a.pdf": pdf(*recitals, ["Term. This agreement expires after two years."])}
    llm.rewordings["last"] = "Term: the agreement expires after"
    llm.reads("two years")
    answer = ask(files, "how long does the thing with Tessel Freight last")
    assert (answer.answer, len(llm.shown())) == ("two years", 1)
    assert [origin for origin, _ in chosen(answer)] == ["reword"]
