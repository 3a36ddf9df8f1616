"""What can be measured of a chain: relevance, coverage, how well it hangs together, its reading."""

import math
from statistics import fmean

from stackroom.core.names import find_names
from stackroom.core.terms import key_terms, related
from stackroom.planner.answers import agree, is_grounded, is_verdict
from stackroom.planner.bridges import is_about
from stackroom.planner.chain import Action, Chain, Finding, covered
from stackroom.planner.descriptions import innermost
from stackroom.planner.desk import Desk
from stackroom.planner.naming import naming
from stackroom.retrieval.compression import term_weights

Signals = dict[str, float]

_NESTING = frozenset({"of", "that", "who", "whose", "which", "where"})


def unread_signals(chain: Chain, desk: Desk) -> Signals:
    """Those that cost no reading."""

    def measure() -> Signals:
        return (
            _relevance(chain, desk)
            | _coverage(chain)
            | _shape(chain)
            | _links(chain, desk)
            | _naming(chain, desk)
        )

    return desk.once(("signals", chain.key), 0, measure)


def reading_signals(chain: Chain, desk: Desk) -> Signals:
    answer = desk.answer(chain)
    confidence = desk.reading(chain).confidence
    earlier = " ".join(chain.texts[:-1])
    anew = chain.asking != chain.question
    old = bool(answer and is_grounded(answer, earlier) and not is_verdict(answer))
    leads = [bridge.promise for bridge in desk.bridges(chain) if agree(bridge.name, answer)]
    return unread_signals(chain, desk) | {
        "answered": float(answer is not None),
        "confidence": confidence * (answer is not None),
        "answer_is_new": float(bool(answer and earlier and not old)),
        "answer_is_old": float(old),
        "answer_is_a_bridge": float(any(agree(answer, f.action.bridge) for f in chain.findings)),
        "step_answered": float(anew and agree(answer, desk.step_reading(chain).answer)),
        "answer_leads_on": max(leads, default=0.0),
        **_in_point(chain, answer),
    }


def rereading_signals(chain: Chain, desk: Desk) -> Signals:
    """The reader reads again, with the answer's own sentences first; and among rival hits."""
    answer = desk.answer(chain) or ""
    holding = [q.in_context for q in chain.quotes if is_grounded(answer, q.in_context)]
    others = [text for text in chain.texts if not is_grounded(answer, text)]
    skim = desk.skim(chain.first(0), Action(origin="question", query=chain.question))
    alone, same = len(chain.findings) == 1, agree(answer, skim.answer)
    again = desk.read(chain.question, [*holding[::-1], *others[::-1]])
    read = reading_signals(chain, desk)
    # The passage has the asked relation, but in another sentence than the subject and the answer.
    elsewhere = read["coverage"] > 0.99 and 0 < read["answer_in_point"] < 1
    return read | {
        **_use_of_names(chain, answer, desk),
        "agreement": agree(answer, again.answer) * again.confidence,
        "skim_agrees": same * skim.confidence,
        "skim_differs": float(alone and not same),
        "unconfirmed": float(alone and not read["relation_in_point"] and (elsewhere or not same)),
        "sureness": -math.log(1.003 - desk.reading(chain).confidence) / 3,
        "support": desk.support(f"The answer to “{chain.question}” is {answer}", chain.texts),
    }


def _use_of_names(chain: Chain, answer: str, desk: Desk) -> Signals:
    """Where the evidence names what the question describes, the answer should be about that."""
    steps = [naming(chain.first(step + 1), desk) for step in range(len(chain.findings))]
    names = [step.bridge for step in steps if step and step.bridge]
    holding = [f.passage.indexed for f in chain.findings if is_grounded(answer, f.text)]
    about = bool(names) and any(key_terms(names[-1]) <= key_terms(text) for text in holding)
    return {
        "answer_is_described": float(any(agree(name, answer) for name in names)),
        "answer_has_the_name": float(about),
        "answer_lacks_the_name": float(bool(names) and not about),
        "more_to_name": float(steps[-1] is not None),
    }


def _in_point(chain: Chain, answer: str | None) -> Signals:
    """How much of what was last asked stands in the very sentence that holds the answer.

    The right name in the wrong relation, as a ship's owner for its master, is the commonest error.
    """
    last = chain.findings[-1]
    asked = key_terms(last.action.query)
    relation = asked - key_terms(" ".join(find_names(last.action.query)))
    holding = [quote for quote in last.quotes if answer and is_grounded(answer, quote.body)]

    def share(wanted: set[str]) -> float:
        held = (len(related(wanted, key_terms(quote.in_context))) for quote in holding)
        return max(held, default=0) / max(len(wanted), 1)

    return {"answer_in_point": share(asked), "relation_in_point": share(relation)}


def _relevance(chain: Chain, desk: Desk) -> Signals:
    first = desk.relevance(chain.question, chain.texts[0])
    whole = desk.relevance(chain.question, " ".join(chain.texts))
    dense = {hit.passage: 1 / hit.ranks.get("dense", math.inf) for hit in desk.first_hits(chain)}
    nearness = [dense.get(finding.passage, 0.0) for finding in chain.findings]
    return {
        "first_nearness": nearness[0],
        "later_nearness": math.sqrt(min(nearness[1:], default=0.0)),
        "first_relevance": _squash(first),
        "behind_the_best_hit": _squash(sum(finding.behind for finding in chain.findings)),
        "last_relevance": _squash(chain.findings[-1].relevance),
        "weakest_relevance": _squash(min(finding.relevance for finding in chain.findings)),
        "whole_relevance": _squash(whole),
        "skimmed": chain.findings[-1].action.skimmed,
        "rank": fmean(1 / (1 + finding.action.pick) for finding in chain.findings),
    }


def _coverage(chain: Chain) -> Signals:
    texts = chain.texts
    whole = chain.share(" ".join(texts))
    gains = [whole - chain.share(" ".join(texts[:i] + texts[i + 1 :])) for i in range(len(texts))]
    held = [key_terms(finding.passage.indexed) for finding in chain.findings]
    names = map(key_terms, find_names(chain.question))
    return {
        "coverage": whole,
        # "Marl Mill" in one passage and "Leith Road" in another do not make "Marl Road".
        "names_scattered": float(any(not any(name <= each for each in held) for name in names)),
        "focus": max(chain.share(quote.in_context) for quote in chain.quotes),
        "particulars_missing": float(bool(chain.missing_particulars())),
        "redundancy": float(sum(gain < 0.01 for gain in gains)),
    }


def _shape(chain: Chain) -> Signals:
    """A question with clause inside clause needs a longer chain."""
    words = chain.question.split()[1:]
    nesting = sum(word in _NESTING or word.endswith("'s") for word in words)
    relation = chain.weights.keys() - key_terms(" ".join(find_names(chain.question)))
    alone, extra = len(chain.findings) == 1, max(len(chain.findings) - 2, 0)
    return {
        "alone": float(alone),
        "alone_by_length": alone * math.log(len(chain.weights) + 1),
        "alone_by_nesting": alone * min(nesting, 3),
        "steps_by_length": (len(chain.findings) - 1) * math.log(len(relation) + 1) / 2,
        "extra_steps": extra,
        "extra_steps_by_nesting": extra * min(nesting, 5),
        "listed": float(chain.findings[-1].action.origin == "split"),
    }


def _links(chain: Chain, desk: Desk) -> Signals:
    """Each finding should be tied to the question, or to a name that an earlier one introduced."""
    ties = [_tie(finding, chain.first(step), desk) for step, finding in enumerate(chain.findings)]
    later = ties[1:]
    bridges = desk.bridges(chain)
    return {
        "first_named": ties[0][0],
        "weakest_subject": min((subject for subject, _ in later), default=0.0),
        "weakest_tie": min((strength for _, strength in later), default=0.0),
        "bridges_held_whole": float(bool(later) and all(map(_holds_whole, chain.findings[1:]))),
        "untied": float(sum(not strength for _, strength in later)),
        "open_lead": bridges[0].promise if bridges else 0.0,
    }


def _naming(chain: Chain, desk: Desk) -> Signals:
    """How far the question's descriptions have been named, and what is left of it then."""
    later = [finding.action for finding in chain.findings[1:]]
    anew = chain.asking != chain.question
    weights = term_weights(desk.view, key_terms(chain.asking))
    last = chain.findings[-1]
    return {
        "named_throughout": min((action.named for action in later), default=0.0),
        "still_described": float(innermost(chain.asking) is not None),
        "step_coverage": anew * covered(weights, last.text),
        "step_relevance": anew and _squash(desk.relevance(chain.asking, last.text)),
    }


def _holds_whole(finding: Finding) -> bool:
    """As a name of its own: Fenn is not Fenn Street."""
    return finding.action.bridge in find_names(finding.passage.indexed)


def _tie(finding: Finding, before: Chain, desk: Desk) -> tuple[float, float]:
    """How far the passage is about what led to it, and how strong that lead was."""
    passage = finding.passage
    held = key_terms(passage.indexed)
    leads = {name: 0.6 for name in before.missing_particulars() if find_names(name)}
    leads |= {bridge.name: bridge.promise for bridge in desk.bridges(before)}
    if finding.action.asking and finding.action.bridge:
        leads[finding.action.bridge] = finding.action.named
    leads = {name: strength for name, strength in leads.items() if key_terms(name) <= held}
    about = [name for name in leads if is_about(passage, name)]
    heading = term_weights(desk.view, key_terms(passage.context))
    named = key_terms(" ".join([before.question, *about]))
    subject = sum(heading[term] for term in heading if term in named) / (sum(heading.values()) or 1)
    strength = max((s * (1 if name in about else 0.6) for name, s in leads.items()), default=0.0)
    return subject, strength


def _squash(logit: float) -> float:
    """The reranker's logits run from about -11 to 11."""
    return max(-1.0, min(logit / 10, 1.0))
