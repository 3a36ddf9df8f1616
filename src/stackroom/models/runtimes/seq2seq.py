"""A flan-t5 model on CTranslate2, as both reader and verifier."""

import os
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np

from stackroom.core.control import checkpoint
from stackroom.core.settings import usable_cores
from stackroom.models.prompts import render
from stackroom.models.roles import Reading
from stackroom.models.runtimes.loading import encodable, load_tokenizer, loading
from stackroom.models.runtimes.reading import ANSWER_TOKENS, fit_evidence, share_of_yes, to_reading

_WINDOW = 512  # Tokens that T5 was trained on.
_END = "</s>"
_UNKNOWN = "<unk>"


class Seq2SeqReader:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = load_tokenizer(folder)
        with loading(folder):
            self._model = ctranslate2.Translator(str(folder), intra_threads=_threads())

    def read(self, question: str, evidence: Sequence[str]) -> Reading:
        if not any(map(str.strip, evidence)):
            return Reading(None, 1.0)
        checkpoint()
        prompt = self._prompt("t5_read", evidence, question=question)
        (result,) = self._model.translate_batch(
            [self._tokens(prompt)],
            beam_size=1,
            max_decoding_length=ANSWER_TOKENS,
            return_scores=True,  # The mean log-probability of the tokens.
        )
        return to_reading(self._spell(result.hypotheses[0], prompt), result.scores)

    def support(self, claim: str, evidence: Sequence[str]) -> float:
        if not any(map(str.strip, evidence)):
            return 0.0
        checkpoint()
        (result,) = self._model.translate_batch(
            [self._tokens(self._prompt("t5_verify", evidence, claim=claim))],
            beam_size=1,
            max_decoding_length=1,
            return_logits_vocab=True,
        )
        logits = np.array(result.logits[0][0]).ravel()
        return share_of_yes(logits, self._first_ids("yes", "Yes"), self._first_ids("no", "No"))

    def _prompt(self, name: str, evidence: Sequence[str], **values: str) -> str:
        def fill(text: str) -> str:
            return encodable(render(__package__, name, evidence=text, **values))

        return fill(fit_evidence(evidence, lambda text: len(self._tokens(fill(text))) <= _WINDOW))

    def _tokens(self, prompt: str) -> list[str]:
        return [*self._pieces(self._tokenizer.encode(prompt, add_special_tokens=False).ids), _END]

    def _pieces(self, ids: Sequence[int]) -> list[str]:
        # T5's vocabulary would take a literal "</s>" for the end of the input.
        pieces = [self._tokenizer.id_to_token(index) or _UNKNOWN for index in ids]
        return [_UNKNOWN if piece == _END else piece for piece in pieces]

    def _first_ids(self, *words: str) -> list[int]:
        return [self._tokenizer.encode(word, add_special_tokens=False).ids[0] for word in words]

    def _spell(self, answer: list[str], prompt: str) -> str:
        """T5 has no token for letters such as ł, so a copied answer takes the source's spelling."""
        if _UNKNOWN in answer:
            source = self._tokenizer.encode(prompt, add_special_tokens=False)
            pieces, offsets = self._pieces(source.ids), source.offsets
            for start in range(len(pieces)):
                if pieces[start : start + len(answer)] == answer:
                    return prompt[offsets[start][0] : offsets[start + len(answer) - 1][1]]
        ids = map(self._tokenizer.token_to_id, answer)
        return str(self._tokenizer.decode([index for index in ids if index is not None]))


def _threads() -> int:
    """Given more threads than OpenMP will start, CTranslate2 computes NaN."""
    limit = os.environ.get("OMP_THREAD_LIMIT", "")
    return min(usable_cores(), int(limit) or 1) if limit.isdigit() else usable_cores()
