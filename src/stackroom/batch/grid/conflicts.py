"""Whether a second answer contradicts the first, or is about something else."""

from stackroom.batch.grid.periods import years_in
from stackroom.batch.grid.quantities import Quantity
from stackroom.batch.grid.readings import Fact
from stackroom.batch.grid.shortlist import share, topic_of
from stackroom.core.names import find_names
from stackroom.core.terms import key_terms

_SURE = 0.8  # The support that the second answer needs.


def contradicts(fact: Fact, best: Fact, question: str) -> bool:
    return (
        fact.support >= _SURE
        and share(question, fact.quote.body) >= share(question, best.quote.body)
        and not (fact.period and best.period and fact.period != best.period)
        and not _are_separate_figures(fact, best)
        and not _names_another(fact, best, question)
        and _differ(fact, best, question)
    )


def _are_separate_figures(*facts: Fact) -> bool:
    """Two rows of one table differ by design. So do accounts, by division and by quarter."""
    rows = [fact.quote.passage for fact in facts if fact.quote.passage.kind == "table"]
    in_one_table = len({row.context for row in rows}) < len(rows)
    return in_one_table or any(years_in(" ".join(row.columns)) for row in rows)


def _names_another(fact: Fact, best: Fact, question: str) -> bool:
    """It has a name that the first lacks, such as that of one subsidiary."""
    known = key_terms(f"{question} {fact.text} {best.quote.in_context}")
    names = [key_terms(n) for n in find_names(fact.quote.body) if n.replace(" ", "").isalpha()]
    return any(len(name) > 1 and name - known and not name & topic_of(question) for name in names)


def _differ(fact: Fact, best: Fact, question: str) -> bool:
    if isinstance(fact.value, Quantity) and isinstance(best.value, Quantity):
        return not fact.value.agrees_with(best.value)
    if not isinstance(fact.value, str) and not isinstance(best.value, str):
        return fact.value != best.value
    # "The Supplier" and the supplier's name are one answer, and one quote then has both.
    return not any(
        (key_terms(one.text) - key_terms(question)) & key_terms(other.quote.body)
        for one, other in ((fact, best), (best, fact))
    )
