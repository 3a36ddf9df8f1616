import math
from functools import partial

import ctranslate2
import jinja2
import numpy as np
import pytest
import torch
import transformers

from stackroom.core.errors import InputError, ModelError
from stackroom.models.prompts import render
from stackroom.models.roles import Reading
from stackroom.models.runtimes.reading import fit_evidence, share_of_yes, to_reading

PACKAGE = "stackroom.models.runtimes"


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        (["one", " ", "two"], "one\ntwo"),
        (["It cost", "about 1,250,000"], "It cost\nabout"),
        (["港" * 100], "港" * 16),
    ],
)
def test_evidence_is_cut_from_the_end_between_words(evidence, expected):
    assert fit_evidence(evidence, lambda text: len(text) <= 16) == expected


def test_the_question_is_never_what_is_cut(models):
    fits = models.reader.read("who?", ["word " * 1000])
    assert fits == models.reader.read("who?", ["word " * 1000, "and more"])
    assert models.verifier.support("a", ["word " * 1000]) != models.verifier.support(
        "bcd 123", ["word " * 1000]
    )
    with pytest.raises(InputError, match="too long"):
        models.reader.read("why " * 600, ["word"])
    with pytest.raises(InputError, match="too long"):
        models.verifier.support("why " * 600, ["word"])


def test_entailment_matches_transformers(models, checkpoints):
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoints["verifier"])
    model = transformers.AutoModelForSequenceClassification.from_pretrained(checkpoints["verifier"])
    for claim in ("it rains", "a b c 123"):
        with torch.no_grad():
            logits = model(**tokenizer("the road is wet.", claim, return_tensors="pt")).logits
        support = models.verifier.support(claim, ["the road is wet."])
        assert support == pytest.approx(float(logits.softmax(1)[0, 1]), abs=0.02)


def test_a_classifier_without_an_entailment_label_is_no_verifier(with_local, checkpoints):
    with pytest.raises(ModelError, match='"entailment" label'):
        with_local("verifier", checkpoints["reranker"])


def test_a_t5_verifier_matches_transformers(with_local, checkpoints, monkeypatch):
    # Without VNNI, int8 sums saturate, and on random weights that moves the result by a tenth.
    in_floats = partial(ctranslate2.Translator, compute_type="float32")
    monkeypatch.setattr(ctranslate2, "Translator", in_floats)
    models = with_local("verifier", checkpoints["reader"])
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoints["reader"])
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(checkpoints["reader"])
    prompt = render(PACKAGE, "t5_verify", claim="it rains", evidence="the road is wet.")
    with torch.no_grad():
        inputs = tokenizer(prompt, return_tensors="pt")
        odds = model(**inputs, decoder_input_ids=torch.tensor([[0]])).logits[0, 0].exp()
    yes, no = (
        float(odds[tokenizer.convert_tokens_to_ids(pieces)].sum())
        for pieces in (["▁yes", "▁Yes"], ["▁no", "▁No"])
    )
    support = models.verifier.support("it rains", ["the road is wet."])
    assert support == pytest.approx(yes / (yes + no), abs=0.02)


def test_no_evidence_gives_no_answer_and_no_support(models):
    assert models.reader.read("who?", [" "]).answer is None
    assert models.verifier.support("it rains", []) == 0


def test_readings():
    assert to_reading(" Ada ", [math.log(0.25), 0]) == Reading("Ada", pytest.approx(0.5))
    assert to_reading('"Unanswerable."', [0]).answer is None
    assert share_of_yes(np.array([900, 900, 900, 999]), [0, 1], [2]) == pytest.approx(2 / 3)


def test_a_reader_of_another_family_is_refused(with_local, checkpoints):
    with pytest.raises(ModelError, match="must be a T5 model"):
        with_local("reader", checkpoints["chat"])


def test_prompt_values_stay_text_and_none_may_be_missing():
    assert "{{ 1 + 1 }} <b>" in render(PACKAGE, "t5_read", question="{{ 1 + 1 }} <b>", evidence="")
    with pytest.raises(jinja2.UndefinedError):
        render(PACKAGE, "t5_read", question="who?")
