"""What a sentence of a contract does: lay something down, deny it, or only report.

Entailment models can tell that a sentence is about a takeover, but not which of these it does.
"""

import re

# A clause says what shall or may happen, or sets a condition.
_BINDS = re.compile(
    r"\b(?:shall|must|(?-i:may|MAY(?! \d))|will|can|cannot|won['’]t|should|[wc]ould|if|unless"
    r"|whenever|upon|neither|in (?:the|no) event|in case|entitle[sd]?|rights?|option|agrees?"
    r"|undertakes?|covenants?|promises?|requires?|constitutes?|amounts to|terminates|ends|lapses"
    r"|ceases|expires|renews|extends|continues|rolls|applies|governs?|gives|allows|permits|lets"
    r"|triggers|counts|becomes?|falls?|needs|warrants|grants|indemnifies|releases|brings|makes"
    r"|owes|pays|vests?|^(?:where|when|once|on (?:an?|any))"
    r"|(?:is|are) (?:not|to|an? (?:\w+ )?(?:event|assignment|breach|ground|default|condition)"
    r"|grounds|subject|\w+able|due|void|bound|forbidden|conditional|free"
    r"|(?!owned|controlled|registered|incorporated|listed|based|engaged|called)\w+ed))\b",
    re.IGNORECASE,
)
_SETS_THE_SCENE = re.compile(
    r"^\W*(?:\w\) )?(?i:whereas)\b|[\"”’'] (?:shall )?(?:means?|ha(?:s|ve) the meaning)\b"
)
# A full sentence that is neither history nor description lays something down, whatever its verb.
_REPORTS = re.compile(
    r"\b(?:was|were|had|ha(?:s|ve) \w+(?:ed|en)|became|underwent|(?:19|20)\d\d|between|wishe?s?"
    r"|(?:is|are) (?:an?|the|now|\w+ly|owned|controlled))\b|^(?:\S+ ){1,4}\w+ed |\(",
    re.IGNORECASE,
)
_FULL_SENTENCE = 10  # Words.
_CONTINGENT = re.compile(
    r"\b(?:if|unless|upon|should|where|when(?:ever)?|event|case|after|before|following|once|until"
    r"|on (?:an?|the|proof)|any|not?|neither|without|only|long as|failing|provided|conditional"
    r"|consent|approval|entitles?|gives|constitutes|triggers|treated|deemed|default"
    r"|automatically)\b|:",
    re.IGNORECASE,
)
_DEFINITION = re.compile(
    r"[\"“‘]([A-Z][\w -]{2,40})[\"”’] (?:shall )?(?:means?|occurs?|is|includes?)\b"
)
_EFFECT = (
    r"(?:entitle|give|confer|create|affect|alter|trigger|constitute|amount to|apply|require|need"
    r"|restrict|prevent|excuse|allow (?:either|the other)|(?:terminate|end) this)"
)
_OUTCOME = (
    r"(?:(?:an? )?(?:ground|reason|breach|default|event|cause)s?|deemed|treated|required|needed"
    r"|necessary|affected|referred|subject|terminated|entitled|restricted)\b"
)
_CONSEQUENCE = rf"(?:{_EFFECT}|(?:be )?{_OUTCOME})"
_DISCLAIMS = re.compile(
    "|".join(
        (
            r"\bnothing\b",
            rf"\b(?:not|never|cannot)(?:,[^,]+,| (?:by |of )?\w+self)? {_CONSEQUENCE}",
            rf"\b(?:no|neither)\b[^;]{{0,100}}\b(?:shall|will|does|may|is) {_CONSEQUENCE}",
            rf"^\W*(?:no|neither)\b[^;,]{{0,100}}\b{_EFFECT}s\b",
            r"\bno (?:[\w-]+ ){0,4}(?:clause|provision|restriction|effect|bearing|difference)s?\b",
            r"\bno (?:\w+ )?(?:rights?|consent|approval|obligation|duty|claim|remedy|recourse)\b",
            r"\bneither\b[^,;]{0,30}\b(?:has|have|needs?|acquires?|gains?)\b",
            r"\b(?:does|do) not (?:contain|include|have)\b|\bwaives?\b",
            r"\b(?:free|at liberty) to\b|\bfreely\b",
            r"\b(?:agreement|contract|it) (?:\w+ )?survives?\b|\bun(?:affected|changed)\b",
            r"\b(?:regardless|irrespective|notwithstanding any|despite|whoever|even if)\b",
            r"^(?!.*\b(?:not|neither|no|if|void)\b).*\b(?:may|can)\b"
            r".*\bwithout\b.{0,40}(?:consent|approval)",
        )
    ),
    re.IGNORECASE,
)
# An exception, or a right that is given after all.
_LEAVES_SOME = re.compile(
    r"\b(?:unless|except|provided that|but)\b"
    r"|(?<!neither party )(?<!no party )\bmay (?:terminate|end|cancel)"
    r"|\b(?:limits|affects|prejudices)\b.{0,30}\bright to\b",
    re.IGNORECASE,
)
_STRUCK_OUT = re.compile(
    r"\bnot (?:used|applicable)\W*$|\b(?:omitted|deleted|reserved|left blank)\W*$"
    r"|^\W*(?:none|n/a)\W*$",
    re.IGNORECASE,
)


def defined_term(sentence: str) -> str | None:
    found = _DEFINITION.search(sentence)
    return found[1] if found else None


def binds(sentence: str) -> bool:
    is_present = len(sentence.split()) >= _FULL_SENTENCE and not _REPORTS.search(sentence)
    return bool(is_present or _BINDS.search(sentence)) and not _SETS_THE_SCENE.search(sentence)


def is_contingent(sentence: str) -> bool:
    """Whether it has a condition, a restriction or a consequence, as a plain duty has not."""
    return bool(_CONTINGENT.search(sentence))


def disclaims(sentence: str) -> bool:
    return bool(_DISCLAIMS.search(sentence)) and not _LEAVES_SOME.search(sentence)


def is_struck_out(sentence: str) -> bool:
    return bool(_STRUCK_OUT.search(sentence))
