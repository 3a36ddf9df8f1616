import pytest

from stackroom.library import engine_of
from stackroom.retrieval.languages import languages_in
from stackroom.text.languages import corrected, language_of
from tests.asking import cited

TEXTS = {
    "English": "The roof of the hall was mended in 2019.",
    "German": "Das Dach der Halle wurde für 3.700 € erneuert, und es ist dicht.",
    "French": "Le loyer est de 900 euros pour les bureaux.",
    "Spanish": "El puente fue construido por los romanos.",
    "Russian": "Мост был построен в 1931 году и стоит на реке.",
    "Chinese": "这座桥是在1931年建成的。",
    "Arabic": "تم بناء الجسر في عام 1931 على النهر.",
}


@pytest.mark.parametrize(("language", "text"), [*TEXTS.items(), (None, "Depot\t14\tDie 4")])
def test_a_text_is_known_by_its_common_words(language, text):
    assert language_of(text) == language


def test_a_library_knows_its_languages_and_no_others(stocked):
    with engine_of(
        stocked({f"{n}.txt": text for n, text in TEXTS.items()})
    ).retriever() as retriever:
        assert set(languages_in(retriever.view)) == set(TEXTS)


def test_the_models_guess_at_a_language_yields_only_to_evidence():
    assert corrected("Dutch", "Wer hat das Dach erneuert?") == "German"
    assert corrected("Dutch", "Wie heeft het dak vernieuwd?") == "Dutch"
    assert corrected("Finnish", "Kuka korjasi katon?") == "Finnish"


def test_a_question_finds_a_document_in_another_language(ask, llm):
    llm.translations["In German"] = "Wofür wurde das Dach der Halle erneuert?"
    llm.reads("€3,700", ("3.700", "The hall's roof was renewed for €3,700."))
    answer = ask({"dach.txt": TEXTS["German"]}, "What did renewing the hall's roof cost?")
    assert (answer.status, answer.answer) == ("answered", "€3,700")
    assert answer.sentences[0].text == "The hall's roof was renewed for €3,700."
    assert cited(answer) == [("dach.txt", TEXTS["German"])]


def test_the_reply_is_in_the_questions_language_and_its_figures_are_checked(ask, llm):
    llm.intents["Когда"] = "Russian | value | none"
    llm.translations["In English"] = "When was the roof of the hall mended?"
    llm.reads("в 2019 году", ("2019", "Крышу зала починили в 2019 году."), asked="крышу")
    llm.reads("в 2018 году", ("2019", "Кровлю зала починили в 2018 году."))
    answer = ask({"roof.txt": TEXTS["English"]}, "Когда починили крышу зала?")
    assert (answer.status, answer.answer) == ("answered", "в 2019 году")
    assert llm.shown()[-1].endswith("in Russian")
    assert ask({}, "Когда починили кровлю зала?").answer is None


def test_a_stranger_is_not_answered_for_in_another_language(ask, llm):
    llm.translations["In German"] = "Wofür wurde das Dach der Halle von Quillon Ltd erneuert?"
    llm.reads("€3,700", "3.700")
    assert ask({"dach.txt": TEXTS["German"]}, "What did Quillon Ltd's roof cost?").answer is None


def test_an_answer_copied_from_another_language_is_translated(ask, llm):
    llm.translations["In German"] = "Wann wird die Miete der Halle bezahlt?"
    llm.translations["am Monatsende\n"] = "at the end of the month"
    llm.reads("am Monatsende")
    text = "Die Miete der Halle wird am Monatsende bezahlt."
    answer = ask({"miete.txt": text}, "When is the hall's rent paid?")
    assert answer.answer == "at the end of the month (am Monatsende)"
