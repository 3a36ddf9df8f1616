import pytest

from stackroom import InputError
from stackroom.library import engine_of
from stackroom.retrieval.compression import compress, quotes_of, term_weights
from stackroom.retrieval.fusion import fuse, ranks_of
from stackroom.text.terms import key_terms
from tests.files import docs, pdf

TYPED = {
    "invoice.txt": "Please pay INV-2024-0071 by Friday.",
    "decoy.txt": "In 2024 the inv 0072 list had 71 lines; see 0071 at clause 12 (3), part b.",
    "clause.txt": "Clause 12.3(b) limits the liability.",
    "firm.txt": "AT&T leased the mast.",
    "cafe.txt": "The café opens early.",
    "chinese.txt": "本公司今年的收益大幅增加。",
    "scattered.txt": "收到信件，有益健康。",
    "pipe.txt": "A 6 inch pipe was laid.",
}


@pytest.mark.parametrize(
    ("query", "doc"),
    [
        ("INV-2024-0071", "invoice.txt"),
        ("12.3(b)", "clause.txt"),
        ("AT&T", "firm.txt"),
        ("cafe", "cafe.txt"),
        ("收益", "chinese.txt"),
        ('the 6" pipe', "pipe.txt"),
        ('"pipe AND (NOT [x] title:* ~2 ^ \\', "pipe.txt"),
        ('6" or 8" pipe', "pipe.txt"),
    ],
)
@pytest.mark.parametrize("mode", ["lexical", "hybrid"])
def test_what_people_type_is_never_syntax(stocked, query, doc, mode):
    assert docs(stocked(TYPED), query, mode=mode)[0] == doc


@pytest.mark.parametrize("mode", ["lexical", "dense", "hybrid"])
def test_a_phrase_in_double_quotes_is_exact(stocked, mode):
    library = stocked(
        {"a.txt": "The tide gauge broke.", "b.txt": "Gauge the tide.", "c.txt": "Tides gauged."}
    )
    assert docs(library, 'when did the "tide gauge" break', mode=mode) == ["a.txt"]
    assert docs(library, "“tide gauge”", mode=mode) == ["a.txt"]


def test_an_absent_phrase_finds_nothing_unless_it_is_in_a_question(stocked):
    library = stocked({"a.txt": "The tide gauge broke."})
    assert docs(library, 'tide "gauge failed"') == []
    found = library.search('What broke? Answer like "the pump".')
    assert (len(found.hits), "taken loosely" in found.warnings[0]) == (1, True)


def test_a_title_quoted_in_a_question_comes_first_but_shuts_nothing_out(stocked):
    library = stocked({"a.txt": "Fenn wrote Low Water.", "b.txt": "Who was born where? Fenn was."})
    assert docs(library, 'born "Low Water"') == ["a.txt"]
    assert docs(library, 'Where was the writer of "Low Water" born?') == ["a.txt", "b.txt"]


def test_fusion_finds_what_only_one_index_has(stocked, models):
    models.embedder.synonyms = {"ship": "vessel"}
    library = stocked({"a.txt": "The vessel sank.", "b.txt": "Herons nest.", "c.txt": "Tides."})
    assert docs(library, "ship", mode="lexical") == []
    best = library.search("ship").hits[0]
    assert (best.source.doc, best.ranks["dense"]) == ("a.txt", 1)
    assert "lexical" not in best.ranks


def test_fusion_is_weighted_and_equal_scores_share_a_rank():
    assert ranks_of([("a", 3.0), ("b", 3.0), ("a", 2.0), ("c", 1.0)]) == {"a": 1, "b": 1, "c": 3}
    assert fuse([(2.0, {"a": 1, "b": 12}), (0.5, {"b": 1})]) == {"a": 1.0, "b": 0.5 + 0.25}


def test_the_reranker_settles_near_ties_but_cannot_overturn_the_indexes(stocked, models):
    files = {"a.txt": "Tide gauge repair.", "b.txt": "Tide gauge repair in May."}
    files |= {f"{n}.txt": f"Tide table {n}." for n in range(8)} | {"z.txt": "Herons."}
    library = stocked(files)
    assert docs(library, "gauge repair", rerank=False)[0] == "a.txt"
    models.reranker.score = lambda query, texts: [3.0 * ("May" in t or "Her" in t) for t in texts]
    assert docs(library, "gauge repair")[:2] == ["b.txt", "a.txt"]


@pytest.mark.parametrize("mode", ["lexical", "dense", "hybrid"])
def test_filters_apply_before_ranking(stocked, mode):
    crowd = {f"new/{n}.txt": f"1 May 2024\n\nThe mooring fee {n}." for n in range(120)}
    long_ago = "3 March 2019\n\nAmong many other matters, the trustees raised the mooring charge."
    library = stocked(crowd | {"Old/Minutes.txt": long_ago, "fees.csv": "Item,Sum\nmooring,4\n"})
    search = {"query": "mooring fee", "mode": mode, "k": 3}
    assert docs(library, doc="old/*", **search) == ["Old/Minutes.txt"]
    assert docs(library, doc="minutes.txt", **search) == ["Old/Minutes.txt"]
    assert docs(library, before="2020", **search) == ["Old/Minutes.txt"]
    assert docs(library, after="2 March 2019", before="2019-04", **search) == ["Old/Minutes.txt"]
    assert docs(library, after="2024", **search) == []
    assert set(docs(library, kind="table", **search)) == {"fees.csv"}
    assert library.search("fee", after="2019").warnings == (
        "Documents with no date were left out: 1.",
    )


def test_filters_that_cannot_be_used_say_why(stocked):
    library = stocked(TYPED)
    with pytest.raises(InputError, match="No document matches"):
        library.search("pipe", doc="*.pdf")
    with pytest.raises(InputError, match="two ways"):
        library.search("pipe", after="01/02/2024")


def test_naming_a_party_and_period_favours_its_document_softly(stocked):
    def filing(cover, spent):
        return pdf(
            ["This is a report.", "It is a long one.", *[""] * 9, cover],
            ["Other matters."],
            [spent],
        )

    library = stocked(
        {
            "a.pdf": filing("report for 2019 of Norvane", "Spending on plant came to 41 in all."),
            "b.pdf": filing("report for 2020 of Norvane", "Spending on plant was 57."),
            "QUILLMARK_2019.pdf": filing("A report.", "Plant spending: plant spending in 2019."),
            "d.pdf": filing("report for 2021 of Ostley", "Spending on plant was 12."),
        }
    )

    def best(question, **options):
        hits = library.search(question, **options).hits
        return [hit.source.doc for hit in hits if hit.source.page == 3]

    assert best("What was Norvane's spending on plant in FY2019?", scope=False)[0] != "a.pdf"
    assert best("What was Norvane's spending on plant in FY2019?")[0] == "a.pdf"
    assert best("What was Norvane's spending on plant in FY20?")[0] == "b.pdf"
    assert best("Spending on plant at Quill Mark")[0] == "QUILLMARK_2019.pdf"
    assert len(best("What was Norvane's spending on plant in FY2019?", k=20)) == 4


def test_tables_and_pages_that_a_question_names_are_resolved(stocked):
    def table(number, row):
        return f"## Table {number}. Counts\n\n| Bird | Pairs |\n|---|---|\n| {row} | 4 |\n\n"

    notes = "Table 3 shows what Table 3 shows.\n\n" + table(13, "Tern") + table(3, "Eider")
    library = stocked({"notes.md": notes, "book.pdf": pdf(*([f"{w} stand here."] for w in "ABC"))})
    rows = library.search("What pairs does Table 3 give?").hits
    assert rows[0].kind == "table"
    assert [hit.text for hit in rows if "reference" in hit.ranks and hit.columns] == ["Eider\t4"]
    for question, page in ("What stands on page 2?", 2), ("What stands on the last page?", 3):
        assert library.search(question).hits[0].source.page == page


def test_a_hit_points_to_the_row(stocked):
    library = stocked({"costs.csv": "Item,2023,2024\nRent,310,342\nFuel,12,15\n"})
    hit = library.search("fuel cost in 2024").hits[0]
    assert (hit.kind, hit.text, hit.columns) == ("table", "Fuel\t12\t15", ("Item", "2023", "2024"))
    assert {"lexical", "dense", "table"} <= hit.ranks.keys()


def test_quoting_replies_collapse_into_the_mail_they_quote(stocked):
    said = "The crane will be out of service for the whole of next week while its cable is renewed."

    def mail(day, text):
        return f"From: a@example.org\nDate: {day} May 2024 09:00 +0000\nSubject: Quay\n\n{text}\n"

    replies = {
        f"{n}.eml": mail(
            n + 2, f"Thank you, I will tell the {who} and all of the staff.\n\n> {said}"
        )
        for n, who in enumerate(["pilots", "divers"])
    }
    library = stocked(replies | {"first.eml": mail(1, said)})
    (hit,) = library.search("crane out of service", mode="lexical").hits
    assert hit.source.doc == "first.eml"
    assert {source.doc for source in hit.similar} == set(replies)
    assert docs(library, "tell the divers about the crane")[0] == "1.eml"


def test_documents_that_differ_in_one_number_stay_apart(stocked):
    terms = "The owner keeps the vessel seaworthy and properly crewed at all times. Hire is {}."
    library = stocked({"a.txt": terms.format(1850), "b.txt": terms.format(1975)})
    assert sorted(docs(library, "who keeps the vessel seaworthy")) == ["a.txt", "b.txt"]


def test_compression_keeps_the_telling_sentence_and_its_place(stocked):
    filler = ["The weather was fine all week and nothing else happened."] * 3
    library = stocked({"log.pdf": pdf([*filler, "The gauge was mended by Oda Fenn.", *filler])})
    with engine_of(library).retriever() as retriever:
        view = retriever.view
        (passage,) = view.store.passages.after(0)
        weights = term_weights(view, key_terms("who mended the gauge"))
        (quote,) = compress(quotes_of(view, passage), weights, words=10)
        citation = view.citation(1, passage, quote.span)
    assert citation.quote == "The gauge was mended by Oda Fenn."
    (box,) = citation.source.boxes
    assert box.top < 1 - (740 - 14 * 3 + 4) / 842 < box.bottom


@pytest.mark.parametrize("place", ["the 99999999999999999999th page", "FİGURE 2"])
def test_a_place_that_cannot_be_looked_up_is_only_words(stocked, place):
    library = stocked({"book.pdf": pdf(["Herons stand here."])})
    assert library.search(f"What do herons do on {place}?").hits[0].source.doc == "book.pdf"
