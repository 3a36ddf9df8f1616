"""Whether two wordings are one question, and how close in meaning they are.

Vectors cannot decide the first: an embedder puts "bought" beside "sold" and 2023 beside 2024, and
no list of opposites is complete. So an answer is reused only across rewordings that cannot change
what is asked, and every other word must stay, in its order.
"""

import re

import numpy as np

from stackroom.models.roles import Embedder
from stackroom.text.terms import fold, stem

_WH = r"(?:who|whom|what|which|when|where|why|how)"
_TOKEN = re.compile(
    r"""'s\b|\d+(?:[.,]\d+)*|\w+|-(?=\d)|(?<=\w)-(?!\w)|\.(?=\d)|[^\w\s?!.,;:"“”‘'()-]"""
)
_NOUNS = r"(?:(?!(?:of|in|on|at|to|for|from|by|with|and|or|that|which|who|'s) )\S+ )+"
_REWORDINGS = (
    (
        r"^(?:please )?(?:(?:can|could) you )?(?:please )?(?:tell|remind) me |^please | please $",
        " ",
    ),
    (r"^ ?(who|what|when|where) 's ", r"\1 is "),
    (r"(?<!\S)the ", ""),
    (r"^ ", ""),
    (rf"^((?:in|on|during) (?:\w+ )?\d+ )({_WH} .*)", r"\2\1"),
    (r"^which ", "what "),
    (r"^whom ", "who "),
    (r"^how much ((?:did|does|do|will) .* cost )", r"what \1"),
    (rf"^({_WH} (?:is|was|are|were) )({_NOUNS})'s ({_NOUNS})", r"\1\3of \2"),
    (r"^(what (?:is|was) )name of ", r"\1"),
)
_AGENT = re.compile(r"^who (?:is (\w{3,})[eo]r of|(\w{3,}s)) ")


def gist(question: str) -> str:
    """The same for two wordings only if they ask the same thing."""
    text = "".join(f"{token} " for token in _TOKEN.findall(fold(question).replace("’", "'")))
    for pattern, replacement in _REWORDINGS:
        text = re.sub(pattern, replacement, text)
    # "Who is the owner of" and "who owns".
    if agent := _AGENT.match(text):
        text = f"who *{agent[1] or stem(agent[2])} {text[agent.end() :]}"
    return text.strip()


def embedded(text: str, embedder: Embedder) -> str:
    return embedder.embed_query(text).astype("<f2").tobytes().hex()


def closeness(one: str, other: str) -> float:
    first, second = (np.frombuffer(bytes.fromhex(v), "<f2").astype(float) for v in (one, other))
    return float(first @ second)
