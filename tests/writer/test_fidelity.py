import pytest

from stackroom.writer.cells import narrowed
from stackroom.writer.fidelity import is_abridged, told_by
from stackroom.writer.prose import statements
from stackroom.writer.voice import in_third_person


class Lenient:
    """Finds a sentence entailed by any text that is at least as long."""

    def support(self, claim, evidence):
        return float(len(claim.split()) <= len(" ".join(evidence).split()))


@pytest.fixture
def quotes(stocked):
    def read(text, use=lambda quotes, view: quotes):
        with stocked({"a.md": text})._retriever() as retriever:
            view = retriever.view
            return use([q for p in view.store.passages.after(0) for q in statements(view, p)], view)

    return read


@pytest.mark.parametrize(
    ("source", "sentence"),
    [
        ("The girders were inspected by Dale in May.", "Dale inspected the girders in May."),
        (
            "In addition, the mill (built of local stone) has two wheels.",
            "The mill has two wheels.",
        ),
        (
            "The dam was begun in May and finished quickly.",
            "The dam was started in May and completed very quickly.",
        ),
    ],
)
def test_a_faithful_restatement_is_told(quotes, source, sentence):
    cited = quotes(source)
    assert told_by(sentence, cited, Lenient()) == cited


@pytest.mark.parametrize(
    ("source", "sentence"),
    [
        (
            "The mill would have made a surplus but for the flood.",
            "The mill would have made a surplus.",
        ),
        (
            "The old mill may close its doors next spring.",
            "The old mill will close its doors next spring.",
        ),
        ("The grant must be repaid in full if asked.", "The grant must be repaid in full."),
        ("The county pays for half of the work.", "The county pays for all of the work."),
        ("Sales were 34 per cent lower in winter.", "Sales were lower in winter."),
        (
            "Seals were counted from drones. Volunteers counted nests in June.",
            "Volunteers counted seal nests in June.",
        ),
        (
            "Three species have held their numbers.",
            "Three species have held their numbers or numbers.",
        ),
        (
            "In 2021 Dale founded a firm, which was later named Rook.",
            "Dale founded a firm, which was later named Rook in 2021.",
        ),
        (
            "The rise in cost of sales was due to higher wages.",
            "The rise in sales was due to higher wages.",
        ),
        (
            "Rent rose by £500 and other running costs by £300, due to the new lease.",
            "Rent rose by £500 and other running costs, due to the new lease.",
        ),
        (
            "Early trials show that this oil and its cheaper rival, tallow, can help.",
            "Early trials show that this oil and its cheaper rival, tallow.",
        ),
        (
            "The firm settled a claim over the lost barge and paid a civil penalty.",
            "The lost barge and paid a civil penalty.",
        ),
        (
            "Benefit from thick lead paint was seen on the south girders.",
            "Thick lead paint was seen on the south girders.",
        ),
        (
            "At 31 March 2019, the unpaid debt of the bridge trust came to £57,000 in all.",
            "The unpaid debt of the bridge trust came to £57,000 in all.",
        ),
        ("They found no defect of manufacture.", "The company found no defect of manufacture."),
        ("We found no rust on the girders.", "On the girders we found no rust."),
        (
            "The track, recovered from her plotter, crosses the cable route within a minute.",
            "The track was recovered from her plotter within a minute.",
        ),
    ],
)
def test_what_a_lenient_verifier_would_pass_is_not(quotes, source, sentence):
    assert not told_by(sentence, quotes(source), Lenient())


def test_a_summary_may_only_leave_words_out(quotes):
    cited = quotes("The tug hit the pier at noon on 4 May, during a gale.")
    assert is_abridged("The tug hit the pier.", cited, Lenient())
    assert not is_abridged("The pier hit the tug.", cited, Lenient())


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("", "We also rely on our mills."),
        (
            "".join(f"\n\n# {n}\n\nSubsidiary {n}" for n in "ABC"),
            "The company also relies on its mills.",
        ),
    ],
)
def test_we_becomes_whoever_wrote_the_source(quotes, rest, expected):
    text = f"We also rely on our mills.{rest}"
    assert quotes(text, lambda found, view: in_third_person(found[0], view)) == expected


def test_the_we_of_a_study_is_its_authors(quotes):
    said = quotes(
        "We found rust in our samples.", lambda found, view: in_third_person(found[0], view)
    )
    assert said == "The authors found rust in their samples."


def test_only_whole_statements_are_evidence(quotes):
    lines = [
        "# The state of the old mill today",
        "A report to the county council · 4 May 2021",
        "See Note 4 for the details of the loan.",
        "- The wheel was rebuilt in oak.",
    ]
    assert [quote.text for quote in quotes("\n\n".join(lines))] == ["The wheel was rebuilt in oak."]


def test_of_equal_cells_the_one_under_the_named_header_is_cited(stocked):
    from stackroom.retrieval.compression import quotes_of

    with stocked({"a.csv": "Item,2019,2020\nRent,342,342\n"})._retriever() as retriever:
        view = retriever.view
        (row,) = quotes_of(view, list(view.store.passages.after(0))[-1])
        cell = narrowed(row, "The rent in 2020 was 342.")
        citation = view.citation(1, cell.passage, cell.span)
    assert (citation.quote, citation.columns) == ("342", ("2020",))
