"""A judge of support that the product does not use. It is never fetched from here:

hf download facebook/bart-large-mnli
"""

from functools import cache

JUDGE = "facebook/bart-large-mnli"


@cache
def _judge():
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(JUDGE, local_files_only=True)
    model = AutoModelForSequenceClassification.from_pretrained(JUDGE, local_files_only=True)
    return tokenizer, model.eval().requires_grad_(False)


@cache
def is_entailed(premise, sentence):
    tokenizer, model = _judge()
    encoded = tokenizer(premise, sentence, truncation=True, return_tensors="pt")
    chances = model(**encoded).logits.softmax(-1)[0]
    return bool(chances[model.config.label2id["entailment"]] >= 0.5)
