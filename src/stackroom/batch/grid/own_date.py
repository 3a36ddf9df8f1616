"""The date of the document itself, which a model cannot tell from the other dates in it."""

import re

from stackroom.batch.grid.periods import dates_in
from stackroom.core.terms import key_terms

_DATING_WORDS = key_terms("date signed signature made executed execution entered issued concluded")
_PAPERS = key_terms("contract agreement document letter lease deed report invoice parties")
_VERB = r"made|entered into|signed|executed|concluded|agreed|issued|dated"
_DATES_IT = re.compile(
    rf"(?:\b(?:{_VERB})\b(?:[^;]{{0,160}}?\b(?:on|as of|this))?|\bdate of (?:\w+ ){{0,2}}\w+"
    r"|(?:^|[.;:] |^(?:signed|by|name)\b.* |(?:agreement|contract|signing|issue) )"
    r"date)\W*(?:is )?(?:the )?$",
    re.IGNORECASE,
)
_ITSELF = re.compile(r".{0,20}?\b(?i:this) [\w -]{1,60}?(?:\(.*?\) )?(?:is|was) ")
# What follows is the date of some other paper or event: "replaces the lease dated 3 May 2019".
_ANOTHER = re.compile(
    r"\b(?:earlier|previous|prior|former|original|replaces?|supersedes?|amends?|under|pursuant"
    r"|accordance|whereas|shall|must|will|was|were|incorporated|registered|born|birth|delivery"
    r"|expir\w+|ends?|quotation|proposal|tender)\b",
    re.IGNORECASE,
)
_DATELINE = re.compile(r"(?:(?:\S+ ){0,7}(?:[·|—–-]|\S+,) )?")


def asks_own_date(question: str) -> bool:
    """As "When was the contract signed?" and "What is its date?" do."""
    asked = key_terms(question.split("?")[0]) - _PAPERS
    return bool(asked) and asked <= _DATING_WORDS


def own_date(sentence: str) -> str | None:
    """The date in it, if it dates the document by saying so or by standing alone."""
    for date in dates_in(sentence):
        before, _, after = sentence.partition(date)
        says_so = _DATES_IT.search(before) and not _ANOTHER.search(_ITSELF.sub("", before, 1))
        if says_so or (_DATELINE.fullmatch(before) and not after.strip()):
            return date
    return None
