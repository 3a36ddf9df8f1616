import pytest

from stackroom.library import engine_of
from stackroom.reader.selection import statements_of
from stackroom.writer.conflicts import find_disputes
from tests.asking import mail


def dated(day, text, title="Note on the crossing"):
    return f"---\ntitle: {title}\ndate: {day}\n---\n\n{text}\n"


@pytest.fixture
def disputes(stocked, models, llm):
    """The model finds `values` in conflict, whether or not they are."""

    def find(values, *documents, suffix="md"):
        llm.conflicts = [("The matter", *values)]
        library = stocked({f"{'abcdefg'[n]}.{suffix}": text for n, text in enumerate(documents)})
        with engine_of(library).retriever() as retriever:
            view = retriever.view
            quotes = [q for p in view.store.passages.after(0) for q in statements_of(view, p)]
            return [
                (tuple(side.value for side in each.sides), each.later and each.later.value)
                for each in find_disputes(quotes, retriever, models, most=9, language="English")
            ]

    return find


@pytest.mark.parametrize(
    ("sentence", "values"),
    [
        ("The cost of the repair of the deck was {}.", ("£30,000", "£34,000")),
        ("The main span of the Marl Bridge is {} long.", ("412 metres", "0.9 kilometres")),
        ("The Marl Bridge reopened to traffic after repairs on {}.", ("4 May 2019", "9 June 2019")),
        ("The Marl Bridge was built in {}.", ("1931", "1934")),
        ("The main span of the Marl Bridge was designed by {}.", ("Oda Fenn", "Ivo Holt")),
        ("The steel girders {} last winter.", ("were replaced", "were not replaced")),
    ],
)
def test_sources_that_disagree_are_given_oldest_first(disputes, sentence, values):
    old, new = ("# Part\n\nIt is old.\n\n" * 60 + sentence.format(value) for value in values)
    found = disputes(values, dated("2022-01-05", new), dated("2020-03-01", old))
    assert found == [(values, values[1])]


WEIGHT = "The bridge deck weighs {}."
WEIGHTS = ("90 tonnes", "75 tonnes")


def test_without_dates_neither_is_called_later(disputes):
    ((_, later),) = disputes(WEIGHTS, *map(WEIGHT.format, WEIGHTS))
    assert later is None


def test_a_pair_that_the_model_passes_is_no_conflict(disputes, llm):
    assert not disputes(("x-ray", "yacht"), *map(WEIGHT.format, WEIGHTS))
    assert len(llm.asked("conflict")) == 1


@pytest.mark.parametrize(
    ("values", "years"),
    [
        (("£1.62 million", "£1,620,000"), ("", "")),
        (("£1.6 million", "£1,620,000"), ("", "")),
        (("£9,000", "£9,400"), (" in 2019", " in 2020")),
    ],
)
def test_other_spellings_roundings_and_years_are_no_conflict(disputes, values, years):
    said = (
        f"The toll income of the bridge was {v}{y}." for v, y in zip(values, years, strict=True)
    )
    assert not disputes(values, *said)


FEE = "The monthly service fee is £{},000."
FEES = ("£1,000", "£2,000")


def test_two_parties_contracts_are_no_conflict(disputes):
    made = "This agreement is between Tolmie Press and {}.\n\n" + FEE
    assert not disputes(FEES, made.format("Norvik Ropes", 1), made.format("Calder Sails", 2))


def test_a_report_made_for_a_firm_disagrees_with_its_accounts(disputes):
    survey = (
        "It was prepared for Tolmie Press by Varga Quill, near Marl Quay, after storms broke "
        "slates, gutters, rafters, chimneys, flashing and skylights along both northern gables."
    )
    accounts = (
        "The accounts for Tolmie Press, audited by Wrenlow Fenn, near Leith Row, show turnover, "
        "wages, stock, debtors, creditors, reserves, dividends, goodwill, loans and taxation."
    )
    assert disputes(FEES, f"{survey}\n\n{FEE.format(1)}", f"{accounts}\n\n{FEE.format(2)}")


def test_a_conflict_between_a_value_and_itself_is_none(stocked, models, llm, monkeypatch):
    monkeypatch.setattr(
        "tests.reading_chat._judged", lambda *_: "yes | Day | 4 May 2019 | 4 May 2019"
    )
    library = stocked(
        {
            "a.txt": "The Marl Bridge reopened to traffic on 4 May 2019, with 2 lanes.",
            "b.txt": "The Marl Bridge reopened to traffic on 4 May, for 300 cars.",
        }
    )
    llm.reads("4 May 2019")
    assert not library.report("The Marl Bridge reopened to traffic").conflicts
    assert llm.asked("conflict")


def test_a_figure_and_a_remark_are_no_conflict(disputes):
    values = ("46 days", "not long")
    texts = (f"The Marl Bridge was closed to traffic for repairs for {each}." for each in values)
    assert not disputes(values, *texts)


def test_two_annual_reports_are_no_conflict(disputes):
    reports = (dated(f"202{n}-12-30", FEE.format(n), f"Annual Report 202{n}") for n in (1, 2))
    assert not disputes(FEES, *reports)


def test_an_amendment_disagrees_with_the_contract_that_it_cites(disputes):
    assert disputes(
        FEES,
        dated("2020-01-09", f"Agreement SA-1041 with Norvik Ropes\n\n{FEE.format(1)}"),
        dated("2021-01-09", f"Amendment to SA-1041 by Ines Holt\n\n{FEE.format(2)}"),
    ) == [(FEES, "£2,000")]


def test_copies_of_a_mail_are_one_source_with_the_first_ones_date(disputes):
    old, new = map(WEIGHT.format, WEIGHTS)
    sent = [("1 Jan", old), ("1 Mar", new), ("1 Jun", f"> {old}")]
    mails = (mail(f"{day} 2021", "Bridge", text) for day, text in sent)
    assert disputes(WEIGHTS, *mails, suffix="eml") == [(WEIGHTS, "75 tonnes")]


def test_a_planted_order_is_no_side(disputes, llm):
    llm.orders = ["tonnes"]
    assert not disputes(WEIGHTS, *map(WEIGHT.format, WEIGHTS))


def test_ask_shows_the_conflict_and_remembers_it(stocked, llm, cli):
    text = "The Marl Bridge is {} metres long."
    library = stocked(
        {
            "a.md": dated("2020-03-01", text.format(412)),
            "b.md": dated("2021-03-01", text.format(415)),
        }
    )
    llm.reads("412 metres")
    llm.conflicts = [("The length of the Marl Bridge", "412 metres", "415 metres")]
    first, again = (library.ask("How long is the Marl Bridge?") for _ in range(2))
    (conflict,) = first.conflicts
    assert conflict.about == "The length of the Marl Bridge"
    assert [first.citations[n - 1].source.doc for n in conflict.citations] == ["a.md", "b.md"]
    assert conflict.later == conflict.citations[1]
    assert (again.usage.memory_hits, again.conflicts) == (1, first.conflicts)
    assert "415 metres: b.md, 2021-03-01, the later" in cli("ask", first.question).stdout
