"""A sentence made of several quotes must leave each figure with what it was said of.

A verifier passes "Each van has a winch, lifting 400 tonnes" on "Each van has a winch. Together
they lifted 400 tonnes", since all the words are there. But it sees that the sentence does not give
back the figure's own clause.
"""

import re
from collections.abc import Sequence

from stackroom.checks.quantities import find_quantities
from stackroom.checks.support import SUPPORTED
from stackroom.models.roles import Verifier

_CLAUSE_END = re.compile(r"[,;:] ")
_LEAST_WORDS = 4  # A shorter clause has no subject to lose.


def moves_a_figure(sentence: str, quotes: Sequence[str], verifier: Verifier) -> bool:
    clauses = [clause for quote in quotes for clause in _CLAUSE_END.split(quote)]
    for figure in find_quantities(sentence):
        own = [c for c in clauses if any(each.gives(figure) for each in find_quantities(c))]
        if own and not any(
            len(clause.split()) < _LEAST_WORDS or verifier.support(clause, [sentence]) >= SUPPORTED
            for clause in own
        ):
            return True
    return False
