"""The real compact models, from the default model folder."""

from contextlib import closing

import pytest

from stackroom.core.settings import load_settings
from stackroom.models.installed import InstalledModels
from stackroom.models.roles import Message

pytestmark = pytest.mark.real_models

PASSAGES = ["Bananas ripen after they are picked.", "Michał Żak designed the Orlen bridge in 1931."]


@pytest.fixture(scope="module")
def real():
    with closing(InstalledModels(load_settings(profile="compact"))) as models:
        yield models


def test_the_encoders_find_the_relevant_passage(real):
    query = "Who was the architect of the Orlen bridge?"
    similarities = real.embedder.embed_passages(PASSAGES) @ real.embedder.embed_query(query)[0]
    assert similarities[1] > similarities[0] + 0.1
    irrelevant, relevant = real.reranker.score(query, PASSAGES)
    assert irrelevant < 0 < relevant


def test_the_reader_answers_in_the_spelling_of_the_source_or_declines(real):
    reading = real.reader.read("Who designed the Orlen bridge?", PASSAGES)
    assert reading.answer == "Michał Żak"
    assert 0.5 < reading.confidence <= 1
    assert real.reader.read("Who is the mayor of Orlen?", PASSAGES).answer is None


def test_the_verifier_notices_a_changed_date(real):
    assert real.verifier.support("The Orlen bridge was designed in 1931.", PASSAGES) > 0.8
    assert real.verifier.support("The Orlen bridge was designed in 1951.", PASSAGES) < 0.2


def test_the_chat_model_answers_and_stops(real):
    messages = [Message("user", f"{PASSAGES[1]}\n\nIn which year was the bridge designed?")]
    completion = real.chat.complete(messages, max_tokens=40)
    assert "1931" in completion.text
    assert completion.finished
