"""`ask` over small archives, with stand-ins for the models."""

from dataclasses import replace

import pytest

from stackroom.models.roles import Reading
from tests.files import pdf
from tests.stand_ins import ScriptedReader

FILLER = {
    f"filler/{n}.txt": f"Notice {n} concerns {subject} and was read at the meeting."
    for n, subject in enumerate(["parking", "paint", "lamps", "drains", "fences", "bins"] * 3)
}
REPAIR = {
    "report.txt": "The cable repair was billed on invoice INV-2024-0071.",
    "mail.txt": "We withheld £48,000 from INV-2024-0071 last week.",
    "other.txt": "We withheld £900 from INV-2024-0072 last week.",
}
WITHHELD = "How much was withheld from the bill for the cable repair?"


@pytest.fixture
def ask(stocked):
    def asking(files, question, **options):
        return stocked(FILLER | files).ask(question, memory=False, **options)

    return asking


@pytest.fixture
def repair(ask, models):
    models.reader.knows("£48,000", "cable repair", "£48,000")
    return lambda **options: ask(REPAIR, WITHHELD, **options)


def cited(answer):
    return [(citation.source.doc, citation.quote) for citation in answer.citations]


def chosen(answer):
    return [(step.origin, step.query) for step in answer.tree[1:] if step.chosen]


def test_a_simple_question_costs_one_search_and_no_proposal(ask, models):
    models.reader.knows("Oda Fenn")
    answer = ask({"deed.txt": "Oda Fenn owns the mill."}, "Who owns the mill?")
    assert (answer.status, answer.usage.searches, answer.usage.proposals) == ("answered", 1, 0)
    assert len(answer.evidence) >= 5


@pytest.mark.parametrize("planner", ["mcts", "sequential"])
def test_an_invoice_number_is_followed_to_a_mail(repair, planner):
    answer = repair(planner=planner)
    assert (answer.status, answer.answer) == ("answered", "£48,000")
    assert cited(answer) == [("report.txt", REPAIR["report.txt"]), ("mail.txt", REPAIR["mail.txt"])]
    assert chosen(answer)[-1] == ("bridge", "how much withheld INV-2024-0071")


@pytest.mark.parametrize("planner", ["parallel", "none"])
def test_the_planners_that_do_not_read_first_follow_no_bridge(repair, models, planner):
    models.reader.rules.clear()
    models.chat.rules = {"Known: nothing yet": "Which invoice was for the repair?"}
    answer = repair(planner=planner)
    assert "bridge" not in {step.origin for step in answer.tree}
    assert (answer.usage.searches == 1) == (planner == "none")


def test_the_chat_models_sub_question_is_searched(ask, models):
    files = {"a.txt": "The mill is let to the miller's guild.", "b.txt": "Its warden is Oda Fenn."}
    models.chat.rules = {"Known: The mill is let": "Who is its warden?"}
    models.reader.knows("Oda Fenn", "guild", "Oda Fenn")
    answer = ask(files, "Who heads the tenant of the mill?", effort="deep")
    assert ("model", "Who is its warden?") in chosen(answer)
    assert [hit.source.doc for hit in answer.evidence[:2]] == ["a.txt", "b.txt"]


def test_a_misleading_first_hit_is_abandoned(ask, models):
    files = {
        "decoy.txt": "The owner of the vessel that damaged the cable was sought by Ness Point.",
        "point.txt": "Ness Point is a station.",
        "fault.txt": "The cable was damaged by the vessel Sable Wren.",
        "charter.txt": "Sable Wren has Ulverne Towage for owner.",
    }
    models.reader.knows("Ulverne Towage", "damaged", "Ulverne Towage")
    answer = ask(files, "Who is the owner of the vessel that damaged the cable?")
    first = answer.tree[1]
    assert (first.found, first.chosen, first.visits > 1) == (files["decoy.txt"], False, True)
    assert [doc for doc, _ in cited(answer)] == ["fault.txt", "charter.txt"]


def test_a_contract_is_followed_to_its_amendment(ask, models):
    files = {
        "contract.pdf": pdf(["14 June 2021", "", "", "The turbine warranty period is 24 months."]),
        "letter.pdf": pdf(
            [
                "9 May 2022",
                "",
                "",
                "It is agreed that the period of warranty,",
                "as was asked, is extended to 60 months.",
            ]
        ),
    }
    models.reader.knows("24 months")
    models.reader.knows("60 months")
    answer = ask(files, "How long is the turbine warranty period?")
    assert answer.answer == "60 months"
    assert answer.sentences[-1].formula == "24 months → 60 months"
    assert [doc for doc, _ in cited(answer)] == ["contract.pdf", "letter.pdf"]
    assert ask({}, "How long was the original turbine warranty period?").answer == "24 months"


def test_a_comparison_is_computed_from_cited_values(ask, models):
    files = {"a.txt": "Marl Bridge opened in 1931.", "b.txt": "Leith Mill opened in 1894."}
    models.reader.knows("Marl Bridge", asked=" or ")
    models.reader.knows("1931", asked="Marl")
    models.reader.knows("1894", asked="Leith")
    answer = ask(files, "Which opened first, Marl Bridge or Leith Mill?")
    computed = answer.sentences[-1]
    assert (answer.answer, computed.origin, computed.formula) == (
        "Leith Mill",
        "computed",
        "1894 < 1931",
    )
    assert [(o.text, answer.citations[o.citation - 1].source.doc) for o in computed.operands] == [
        ("1931", "a.txt"),
        ("1894", "b.txt"),
    ]

    half = ask({"b.txt": "Leith Mill is by the river."}, answer.question)
    assert (half.status, half.answer) == ("partial", None)
    assert half.missing == ("When was Leith Mill opened?",)


def test_the_reader_sees_only_the_column_asked_about_and_the_scale_is_kept(ask, models):
    table = "Costs (in thousands)\n\nItem,2023,2024\nRent,310,342\nFuel,12,15\n"
    models.reader.knows("310")
    models.reader.knows("342")
    assert ask({"costs.csv": table}, "What were the rent costs in 2024?").answer == "342 thousand"


def test_a_models_own_knowledge_is_never_an_answer(ask, models):
    models.reader.read = lambda question, evidence: Reading("Paris", 1.0)
    answer = ask({"a.txt": "The capital of France is large."}, "What is the capital of France?")
    assert (answer.status, answer.answer, answer.sentences) == ("not_found", None, ())
    assert answer.evidence[0].source.doc == "a.txt"


def test_a_stronger_final_reader_has_the_last_word(ask, models, monkeypatch):
    models.reader.knows("Oda Fenn")
    models.final_reader = ScriptedReader()
    models.final_reader.knows("Ivo Marl")
    identities = models.identities() | {"final_reader": "stronger@1"}
    monkeypatch.setattr(models, "identities", lambda: identities)
    files = {"a.txt": "Oda Fenn says that Ivo Marl owns the mill."}
    assert ask(files, "Who owns the mill?").answer == "Ivo Marl"


def test_effort_is_counted_work_so_runs_repeat_exactly(ask):
    def run(effort):
        answer = ask(REPAIR, WITHHELD, effort=effort)
        return replace(answer, usage=replace(answer.usage, seconds=0))

    quick, standard, deep = map(run, ["quick", "standard", "deep"])
    assert quick.usage.work < standard.usage.work < deep.usage.work
    assert run("standard") == standard
    assert {"missing", "read on", "bridge"} & {step.origin for step in deep.tree}


def test_ctrl_c_and_the_time_limit_give_the_best_so_far(repair):
    def interrupt(progress):
        if "INV" in progress.stage:
            raise KeyboardInterrupt

    for answer in repair(on_progress=interrupt), repair(max_seconds=1e-9):
        assert (answer.status, answer.usage.searches) == ("not_found", 1)
        assert answer.evidence[0].source.doc == "report.txt"
        assert "Stopped early" in answer.warnings[-1]


@pytest.mark.parametrize("window", [0, 60, 130, 400])
def test_no_prompt_overflows_a_small_window(repair, models, window):
    models.chat.window = window
    assert repair(effort="deep").answer == "£48,000"


def test_the_reader_picks_the_hit_that_answers_in_other_words(ask, models):
    files = {
        f"{n}.txt": f"The mill's flour won prize {n}, and one buys it gladly." for n in range(4)
    }
    files["sales.txt"] = "All the mill's flour is sold to Oda Fenn."
    models.reader.support = lambda claim, evidence: 0.95
    models.reader.knows("Oda Fenn")
    answer = ask(files, "Who buys the mill's flour?", planner="sequential")
    assert (answer.answer, answer.tree[2].found) == ("Oda Fenn", files["sales.txt"])


def test_a_question_that_names_a_page_is_answered_from_that_page_alone(ask, models):
    first = ["Deed", "", "", "Oda Fenn owns the mill."]
    files = {"deed.pdf": pdf(first, ["Ivo Marl owns the mill now."], ["It rained."])}
    models.reader.knows("Oda Fenn")
    models.reader.knows("Ivo Marl")
    asked = (f"Who owns the mill, as stated on page {page}?" for page in ("1", "two", "3"))
    assert [ask(files, question).answer for question in asked] == ["Oda Fenn", "Ivo Marl", None]


def test_a_short_form_stands_for_the_name_that_its_own_document_gives(ask, models):
    files = {
        "a.md": "# About\n\nThis is the Marl Harbour Trust.\n\n# Past\n\nThe Trust began in 1871.",
        "b.md": "# About\n\nThis is the Leith Land Trust.\n\n# Past\n\nThe Trust began in 1902.",
    }
    models.reader.support = lambda claim, evidence: 0.95
    for year in "1871", "1902":
        models.reader.knows(year, f"Land Trust began in {year}", asked="Leith")
    assert ask(files, "When did the Leith Land Trust begin?").answer == "1902"


INSURED = {
    "policy.txt": "Wrenlow Mutual insures Mill 4, as Holt Brokers advised.",
    "wrenlow.txt": "Wrenlow Mutual was founded in 1888.",
    "holt.txt": "Holt Brokers is a firm that was founded in 1950.",
}


def test_the_question_is_put_again_with_the_name_of_what_it_describes(ask, models):
    models.reader.knows("Wrenlow Mutual", "insures", asked="name of the firm that insures Mill 4")
    models.reader.knows("1888", asked="Wrenlow Mutual")
    answer = ask(INSURED, "When was the firm that insures Mill 4 founded?")
    assert (answer.status, answer.answer) == ("answered", "1888")
    assert chosen(answer)[-1] == ("bridge", "When was Wrenlow Mutual founded?")
    assert [doc for doc, _ in cited(answer)] == ["policy.txt", "wrenlow.txt"]


def test_a_name_that_the_finding_lacks_is_not_put_into_the_question(ask, models):
    models.reader.knows("Leith Assurance", "insures", asked="name of")
    answer = ask(INSURED, "When was the firm that insures Mill 4 founded?")
    assert not any("Leith" in step.query for step in answer.tree)


@pytest.mark.parametrize(
    ("text", "question", "expected"),
    [
        ("The rent of the mill in 2023 was £310.", "What was the rent in 2022?", None),
        ("The rent of the mill in 2023-24 was £310.", "What was the rent in 2024?", "£310"),
        ("The rent in 2019 to 2023 was £310.", "What was the rent in 2022?", "£310"),
        ("Since May 2019 the rent is £310.", "What was the rent in 2022?", "£310"),
        ("Invoice INV-72 was for £310.", "How much was invoice INV-71 for?", None),
        ("This is INV-71. It repeats INV-70, for £310.", "How much was INV-71 for?", "£310"),
    ],
)
def test_another_year_or_identifier_gives_no_answer(ask, models, text, question, expected):
    models.reader.knows("£310")
    assert ask({"a.txt": text}, question).answer == expected


def test_of_two_tables_side_by_side_the_reader_sees_the_one_asked_about(ask, models):
    models.reader.knows("Leith")
    models.reader.knows("Marl")
    table = "Depot,Code,Depot,Code\nMarl,AR01,Leith,TX17\nHolt,AR02,Fenn,TX18\n"
    assert ask({"depots.csv": table}, "Which depot has the code AR01?").answer == "Marl"


def test_letterheads_do_not_crowd_out_the_answer(ask, models):
    heads = {f"{n}.md": f"Leith Mill\n\n# Note\n\nPaid {n}." for n in "abcdefghij"}
    models.reader.knows("1894")
    files = heads | {"past.txt": "Work began in 1894 on the mill, whose wheel is Leith's oldest."}
    answer = ask(files, "When did Leith Mill begin?", planner="none")
    assert "Leith Mill" not in [hit.text for hit in answer.evidence]
    assert answer.evidence[0].source.doc == "past.txt"


def test_an_amendment_changes_only_its_own_contract(ask, models):
    def contract(firm, price):
        return pdf(
            ["14 June 2021", "", "", f"Made with {firm}.", f"The contract price is {price}."]
        )

    amendment = ["9 May 2022", "", "", "With Holt Roofing, the contract price is amended to £550."]
    files = {
        "roof.pdf": contract("Holt Roofing", "£480"),
        "boiler.pdf": contract("Marl Heating", "£210"),
        "amendment.pdf": pdf(amendment),
    }
    for price in "£480", "£210", "£550":
        models.reader.knows(price)
    assert ask(files, "What is the contract price with Marl Heating?").answer == "£210"
    assert ask({}, "What is the contract price with Holt Roofing?").answer == "£550"


def test_a_change_to_something_else_revises_nothing(ask, models):
    later = "The budget that the board set for signs is raised to £70."
    files = {
        "a.pdf": pdf(["14 June 2021", "", "", "The board set a budget of £900 for paving."]),
        "b.pdf": pdf(["9 May 2022", "", "", later]),
    }
    models.reader.knows("£900")
    models.reader.knows("£70")
    assert ask(files, "What budget did the board set for paving?").answer == "£900"


def test_another_documents_row_does_not_supply_the_year(ask, models):
    files = {"a.txt": "The premium for 2023 was £310.", "b.csv": "Year,Gas\n2022,14\n2021,12\n"}
    models.reader.knows("£310")
    assert ask(files, "What was the premium for 2022?").answer is None
