"""The forms that an answer takes."""

import pytest

from tests.asking import cited

FACTS = "Oda Fenn designed the bridge in 1931. It closed because the piers had cracked."


@pytest.fixture
def sentences(ask, llm):
    def written(sentence, **options):
        llm.reads("Oda Fenn", ("Oda Fenn", sentence))
        answer = ask({"a.txt": FACTS}, "Who designed the bridge?", **options)
        return [(each.origin, each.text) for each in answer.sentences]

    return written


QUOTED = [("quoted", "Oda Fenn designed the bridge in 1931.")]


def test_a_supported_sentence_is_kept(sentences):
    sentence = "The bridge was designed by Oda Fenn."
    assert sentences(sentence) == [("written", sentence)]
    assert sentences(sentence, write=False) == QUOTED


@pytest.mark.parametrize(
    "sentence",
    [
        "Oda Fenn designed the bridge in 1932.",
        "Oda Fenn designed the bridge in Perth.",
        "The bridge was not designed by Oda Fenn.",
        "The bridge was designed by Oda Fenn and",
    ],
)
def test_what_fails_the_check_gives_way_to_the_sources_words(sentences, sentence):
    assert sentences(sentence) == QUOTED


def test_a_sentence_that_the_model_repeats_is_shown_once(ask, llm):
    sentence = "Oda Fenn designed the bridge."
    llm.reads("Oda Fenn", ("1931", sentence), ("chosen", sentence))
    files = {"a.txt": f"{FACTS} Oda Fenn, who designed the bridge, was chosen by vote."}
    assert [each.text for each in ask(files, "Who designed the bridge?").sentences] == [sentence]


def test_a_doubtful_answer_shows_its_whole_clause(ask, llm):
    llm.reads("Oda Fenn", ("Oda Fenn", "The bridge was designed by Oda Fenn."))
    llm.trust = 0.2
    answer = ask({"a.txt": FACTS}, "Who designed the first stone bridge?")
    assert (answer.status, answer.missing) == ("partial", ("first", "stone"))
    assert [(each.origin, each.text) for each in answer.sentences] == QUOTED


@pytest.mark.parametrize(("firmness", "expected"), [(0.55, "partial"), (0.95, "not_found")])
def test_what_a_model_says_after_narrowly_declining_is_never_sure(ask, llm, firmness, expected):
    llm.firmness = firmness
    llm.reads("Oda Fenn", reluctantly=True)
    assert ask({"a.txt": FACTS}, "Who designed the bridge?").status == expected


def test_how_to_answer_is_read_but_not_searched_for(ask, llm):
    llm.instructions = ["Reply as"]
    llm.reads("Oda Fenn")
    typed = "Reply as Lloyd's Register would. The bridge is old. Who designed it?"
    answer = ask({"a.txt": FACTS, "b.txt": "Lloyd's Register would reply in May."}, typed)
    assert (answer.question, answer.status, answer.answer) == (typed, "answered", "Oda Fenn")
    assert {step.query for step in answer.tree} == {"The bridge is old. Who designed it?"}
    assert "Who designed it? Reply as Lloyd's Register would." in llm.shown()[0]


def test_a_question_that_seems_all_instructions_is_still_asked(ask, llm):
    llm.instructions = [""]
    llm.reads("Oda Fenn")
    assert ask({"a.txt": FACTS}, "Be brief. Name the bridge's designer.").answer == "Oda Fenn"


def test_an_explanation_has_its_first_sentence_for_gist(ask, llm):
    llm.intents["Why"] = "English | explain | none"
    llm.reads(None, ("piers", "The bridge closed because the piers had cracked."))
    answer = ask({"bridge.md": f"# Bridge\n\n{FACTS}"}, "Why was the bridge closed?")
    assert (answer.status, answer.answer) == ("answered", answer.sentences[0].text)
    assert cited(answer) == [("bridge.md", "It closed because the piers had cracked.")]


def test_a_no_cites_the_deciding_clause(ask, llm):
    clause = "The tenant shall not sublet the mill."
    llm.intents["Can"] = "English | yes/no | none"
    llm.reads("No", clause)
    answer = ask({"lease.txt": f"Rent is due monthly. {clause}"}, "Can the tenant sublet the mill?")
    assert (answer.status, answer.answer, cited(answer)) == (
        "answered",
        "No",
        [("lease.txt", clause)],
    )


def test_a_list_cites_each_item(ask, llm):
    llm.intents["List"] = "English | list | none"
    llm.reads("floods, war", "floods", "war")
    answer = ask({"policy.txt": "Exceptions include floods. They include war."}, "List exceptions")
    assert (answer.status, answer.answer, len(answer.citations)) == ("answered", "floods, war", 2)


def test_a_cell_keeps_its_tables_scale_and_is_cited_alone(ask, llm):
    table = "Costs (in thousands)\n\nItem,2023,2024\nRent,310,342\nFuel,12,15\n"
    llm.reads("342", ("Rent", "Rent costs in 2024 were 342 thousand."))
    answer = ask({"costs.csv": table}, "What were the rent costs in 2024?")
    assert (answer.answer, cited(answer)) == ("342 thousand", [("costs.csv", "342")])


def test_a_short_document_is_summarised_from_all_of_it(ask, llm):
    llm.intents["gist"] = "English | summary | history.txt"
    llm.reads(None, "Oda Fenn", "piers")
    answer = ask({"history.txt": FACTS}, "gist of history.txt")
    assert (answer.status, len(answer.sentences), answer.warnings) == ("answered", 2, ())
    assert ask({}, "gist of Quillon Ltd").status == "not_found"


def test_a_long_one_is_read_all_through_and_says_how_much(ask, llm):
    days = "\n\n".join(f"On day {n} the crew mended net {n} beside the pier." for n in range(900))
    llm.intents["gist"] = "English | summary | log.txt"
    llm.reads(None, "the crew")
    answer = ask({"log.txt": days}, "gist of log.txt")
    numbers = [int(citation.quote.split()[2]) for citation in answer.citations]
    assert [number // 300 for number in numbers] == [0, 1, 2]
    assert "log.txt is long: the summary rests on 1" in answer.warnings[0]


@pytest.mark.parametrize("cell", ["342", "$342"])
def test_a_cell_is_given_as_printed_whatever_currency_the_model_adds(ask, llm, cell):
    llm.reads("£342", "Rent")
    table = f"Costs (in thousands)\n\nItem,2023,2024\nRent,310,{cell}\nFuel,12,15\n"
    answer = ask({"costs.csv": table}, "What were the rent costs in 2024?")
    assert answer.answer == f"{cell} thousand"


def test_a_row_that_the_question_names_in_full_needs_no_formula(ask, llm):
    llm.intents["average"] = "English | calculate | average shares"
    llm.reads("Formula: 410 / 390", "Average")
    table = "Item,2023,2024\nAverage shares,390,410\nFuel,12,15\n"
    assert ask({"a.csv": table}, "What were the average shares in 2024?").answer is None
    assert "Wanted: a short answer" in llm.shown()[0]


def test_a_look_up_in_a_table_is_not_turned_into_a_sum(ask, llm):
    llm.reads("Formula: 342 - 310", "Rent")
    table = "Item,2023,2024\nRent,310,342\nFuel,12,15\n"
    assert ask({"costs.csv": table}, "What were the rent costs in 2024?").answer is None
