import pytest

from stackroom.writer.cells import whole
from stackroom.writer.conflicts import find_disputes
from stackroom.writer.prose import statements


def dated(day, text, title="Note on the crossing"):
    return f"---\ntitle: {title}\ndate: {day}\n---\n\n{text}\n"


def mail(day, text):
    return f"From: a@example.org\nSubject: Bridge\nDate: {day} 2021 10:00 +0000\n\n{text}\n"


@pytest.fixture
def disputes(stocked, models):
    def find(*documents, suffix="md"):
        library = stocked({f"{'abcdefg'[n]}.{suffix}": text for n, text in enumerate(documents)})
        with library._retriever() as retriever:
            view = retriever.view
            quotes = [q for p in view.store.passages.after(0) for q in statements(view, p)]
            quotes += [whole(p) for p in view.store.passages.after(0) if p.kind == "table"]
            assert len(quotes) >= len(documents)
            return [
                ([side.value for side in each.sides], each.later and each.later.value)
                for each in find_disputes(quotes, view, models)
            ]

    return find


@pytest.mark.parametrize(
    ("old", "new", "values"),
    [
        (
            "We estimate the cost of the repair at £40,000.",
            "The final cost of the repair was £52,000.",
            ["£40,000", "£52,000"],
        ),
        (
            "The Marl Bridge is 412 metres long.",
            "The Marl Bridge is 415 metres long.",
            ["412 metres", "415 metres"],
        ),
        (
            "The Marl Bridge reopened on 4 May 2019.",
            "The Marl Bridge reopened on 9 June 2019 after repairs that lasted all winter.",
            ["4 May 2019", "9 June 2019"],
        ),
        (
            "The Marl Bridge was built in 1931.",
            "The Marl Bridge was built in 1934.",
            ["1931", "1934"],
        ),
    ],
)
def test_sources_that_disagree_are_given_oldest_first(disputes, old, new, values):
    assert disputes(dated("2022-01-05", new), dated("2020-03-01", old)) == [(values, values[1])]


def test_a_denial_is_a_conflict(disputes):
    said = (
        "The steel girders were replaced last winter.",
        "The steel girders were not replaced last winter.",
    )
    assert disputes(dated("2020-03-01", said[0]), dated("2021-03-01", said[1])) == [
        ([*said], said[1])
    ]


def test_without_dates_neither_is_called_later(disputes):
    ((_, later),) = disputes(
        "The bridge deck weighs 90 tonnes.", "The bridge deck weighs 75 tonnes."
    )
    assert later is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The repair of the deck cost £1.62 million.", "The repair of the deck cost £1,620,000."),
        (
            "The repair of the deck cost about £1.6 million.",
            "The repair of the deck cost £1,620,000.",
        ),
        ("Toll income was £9,000 in 2019.", "Toll income was £9,400 in 2020."),
        ("The Marl Bridge is 412 metres long.", "The Esk Bridge is 90 metres long."),
        ("The bridge deck is 412 metres long.", "The bridge deck weighs 90 tonnes."),
        (
            "For the new ferry, we made payments of £9,000.",
            "To settle the lawsuit, we made payments of £400.",
        ),
        ("Painting the north tower cost £9,000.", "Painting the south ramp cost £4,000."),
    ],
)
def test_other_things_years_and_spellings_are_no_conflict(disputes, one, other):
    assert disputes(dated("2020-03-01", one), dated("2021-03-01", other)) == []


FEE = "The monthly service fee is £{},000."


def test_two_contracts_with_different_fees_are_no_conflict(disputes):
    assert not disputes(
        *(dated(f"202{n}-01-09", FEE.format(n), "Service Agreement") for n in (1, 2))
    )


def test_two_firms_are_no_conflict(disputes):
    about = "{0} makes rope. Many ships use {0} rope. Ports like {0}. Our net sales were £{1},000."
    assert not disputes(about.format("Norvik", 1), about.format("Calder", 2))


def test_two_annual_reports_are_no_conflict(disputes):
    assert not disputes(
        *(dated(f"202{n}-12-30", FEE.format(n), f"Annual Report 202{n}") for n in (1, 2))
    )


def test_an_amendment_disagrees_with_its_own_contract_alone(disputes):
    assert disputes(
        dated("2020-01-09", FEE.format(1), "Agreement SA-1041"),
        dated("2020-02-09", FEE.format(2), "Agreement SA-2077"),
        dated("2021-01-09", FEE.format(3), "Amendment to SA-1041"),
    ) == [(["£1,000", "£3,000"], "£3,000")]


def test_copies_of_a_mail_are_one_source_with_the_first_ones_date(disputes):
    old, new = "The bridge deck weighs 90 tonnes.", "The bridge deck weighs 75 tonnes."
    replies = [mail(f"{day} Jun", f"> {old}") for day in (1, 2, 3, 4)]
    found = disputes(mail("1 Jan", old), mail("1 Mar", new), *replies, suffix="eml")
    assert found == [(["90 tonnes", "75 tonnes"], "75 tonnes")]


def test_ask_shows_the_conflict_and_remembers_it(stocked, llm, cli):
    text = "The Marl Bridge is {} metres long."
    library = stocked(
        {
            "a.md": dated("2020-03-01", text.format(412)),
            "b.md": dated("2021-03-01", text.format(415)),
        }
    )
    llm.reads("412 metres")
    first, again = (library.ask("How long is the Marl Bridge?") for _ in range(2))
    (conflict,) = first.conflicts
    assert [first.citations[n - 1].source.doc for n in conflict.citations] == ["a.md", "b.md"]
    assert conflict.later == conflict.citations[1]
    assert (again.usage.memory_hits, again.conflicts) == (1, first.conflicts)
    assert "415 metres: b.md, 2021-03-01, the later" in cli("ask", first.question).stdout


def costs(day, *amounts, heading="Bridge repairs", rows=("Paint", "Labour", "Scaffold")):
    lines = [f"| {row} | {amount} |" for row, amount in zip(rows, amounts, strict=False)]
    return dated(day, "\n".join([f"## {heading}", "", "| Item | Cost (£) |", "|---|---|", *lines]))


def test_two_printings_of_a_table_disagree_in_a_cell(disputes):
    assert disputes(
        costs("2021-03-01", "9,000", "34,000", "2,500"),
        costs("2020-03-01", "9000", "31,000", "2,500"),
    ) == [(["31,000", "34,000"], "34,000")]


@pytest.mark.parametrize(
    ("one", "other", "rows"),
    [
        (["9,000", "31,000"], ["7,000", "12,000"], ["Paint", "Labour"]),
        (["0", "31,000"], ["0", "12,000"], ["Paint", "Labour"]),
        (["9,000", "31,000", "500"], ["9,000", "500", "31,000"], ["Paint", "Other", "Other"]),
    ],
)
def test_tables_that_only_have_the_same_labels_are_no_conflict(disputes, one, other, rows):
    assert not disputes(
        costs("2020-03-01", *one, rows=rows), costs("2021-03-01", *other, rows=rows)
    )


@pytest.mark.parametrize(
    ("heading", "sentence", "found"),
    [
        ("Bridge repairs", "The cost of labour was £34,000.", [(["31,000", "£34,000"], "£34,000")]),
        ("Bridge repairs", "The cost of labour was £31,000.", []),
        ("Bridge repairs", "The cost of night labour was £4,000.", []),
        ("Bridge repairs", "The cost of labour was £31 million.", []),
        ("Ferry repairs", "The cost of labour was £34,000.", []),
    ],
)
def test_a_sentence_disagrees_with_the_cell_that_it_describes(disputes, heading, sentence, found):
    prose = dated("2021-03-01", f"## {heading}\n\n{sentence}")
    assert disputes(costs("2020-03-01", "9,000", "31,000"), prose) == found
