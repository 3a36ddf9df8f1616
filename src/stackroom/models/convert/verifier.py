"""A verifier is one of two sorts of model, and only its checkpoint says which."""

from pathlib import Path

from stackroom.models.convert import SEQ2SEQ_FAMILIES
from stackroom.models.convert.encoders import convert_entailment
from stackroom.models.convert.seq2seq import convert_seq2seq
from stackroom.models.layout import read_json


def convert_verifier(folder: Path, target: Path) -> None:
    is_seq2seq = read_json(folder / "config.json").get("model_type") in SEQ2SEQ_FAMILIES
    (convert_seq2seq if is_seq2seq else convert_entailment)(folder, target)
