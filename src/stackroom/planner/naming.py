"""Putting the question again, with a name that was found in place of its description."""

from stackroom.core.names import find_names
from stackroom.core.terms import holds_phrase, key_terms
from stackroom.planner.chain import Action, Chain, mentions
from stackroom.planner.descriptions import described_in, innermost
from stackroom.planner.desk import Desk
from stackroom.retrieval.compression import term_weights


def naming(chain: Chain, desk: Desk) -> Action | None:
    """None unless the last finding names something that the question describes."""
    text = chain.findings[-1].text
    described = described_in(chain.asking, text, term_weights(desk.view, key_terms(chain.asking)))
    if not described or not all(mentions(text, n, desk.view) for n in find_names(described.words)):
        return None
    reading = desk.read(described.question, [text])
    name = next(iter(find_names(reading.answer or "")), "")
    if key_terms(name) <= chain.weights.keys() or not holds_phrase(text, name):
        return None
    asking = described.named(name)
    # In "the owner of the firm that insures Mill 4", the firm's name leads to the owner's first.
    further = innermost(asking)
    return Action(
        origin="bridge",
        query=further.question if further and name in further.words else asking,
        bridge=name,
        asking=asking,
        named=reading.confidence,
    )
