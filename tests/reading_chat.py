"""A scripted chat model for the reading step. It knows each prompt by its instruction."""

import math
import re
import tomllib
from importlib.resources import files

from stackroom.models.roles import ScoredCompletion
from stackroom.reader.table_prompt import NEIGHBOUR
from tests.stand_ins import ScriptedChat

TASKS = {
    tomllib.loads(prompt.read_text("utf-8"))["system"].strip(): prompt.name.removesuffix(".toml")
    for package in ("reader", "planner", "checks", "grid", "writer")
    for prompt in files(f"stackroom.{package}").joinpath("prompts").iterdir()
}
READINGS = ("answer", "explain", "summary")


class ScriptedReadingChat(ScriptedChat):
    def __init__(self):
        super().__init__()
        self.window = 4000
        self.intents = {}  # A cue in the question, to the line that classifies it.
        self.columns = {}  # A cue in a grid's heading, to the line that describes its column.
        self.off_topic = []  # Cues of the passages that it finds to be about something else.
        self.descriptions = []
        self.translations = {}
        self.rewordings = {}
        self.orders = []  # Cues of the texts that it takes for planted orders.
        self.instructions = []  # Cues of a question's sentences that only say how to answer.
        self.in_words = []  # Cues of the questions that no one figure answers.
        self.sameness = 0.0  # Its chance that answers in other words are the same.
        self.converts = True  # It finds a lone figure to be for another period than was asked.
        self.queries = []  # Given in turn, and the last from then on.
        self.each_document = "one fact"
        self.kind = ""  # A cue of the documents that are of the kind asked about.
        self.search = "more"
        self.verdict = "later"
        self.trust = 0.98  # Its judgement of any reply.
        self.firmness = 0.99  # Of a refusal.
        self.outline = ""
        self.gaps = "nothing more"
        self.conflicts = []  # Each is a heading and two values.
        self.leaning = []  # Cues of the sentences that need the one before.
        self.sentences = {"section": [], "overview": []}  # Each with the cues of its lines.
        self.calls = []  # Each task, with its request.
        self._knowledge = []

    def reads(self, answer, *facts, asked="", reluctantly=False):
        """Each fact is a cue of the line to cite, or that with the sentence to write."""
        self._knowledge.append((answer, facts or (answer,), asked, reluctantly))

    def writes(self, sentence, *cues, task="section"):
        self.sentences[task].append((sentence, cues))

    def asked(self, task):
        return [request for each, request in self.calls if each == task]

    def shown(self):
        return [request for task, request in self.calls if task in READINGS]

    def complete(self, messages, *, max_tokens, grammar=None):
        task, request = self._heard(messages)
        self.rules = {"": self._reply(task, request, grammar)}
        return super().complete(messages, max_tokens=max_tokens)

    def complete_scored(self, messages, *, max_tokens, grammar=None):
        made = self.complete(messages, max_tokens=max_tokens, grammar=grammar)
        first = self.firmness if made.text.startswith("Not stated") else 0.95
        return ScoredCompletion(made, (math.log(first), math.log(0.95)))

    def chance_of_yes(self, messages):
        task, request = self._heard(messages)
        if task in ("topic", "on_brief"):
            return 0.1 if any(cue in request for cue in self.off_topic) else 0.95
        if task == "instruction":
            return 0.9 if any(cue in request for cue in self.instructions) else 0.01
        if task == "one_figure":
            return float(not any(cue in request for cue in self.in_words))
        if task == "other_period":
            return float(self.converts)
        if task == "same":
            return self.sameness
        if task == "order":
            return 0.9 if any(cue in request for cue in self.orders) else 0.01
        if task == "stands_alone":
            return float(not any(cue in request for cue in self.leaning))
        return float(self.kind in request) if task == "kind" else self.trust

    def _heard(self, messages):
        self.calls.append((TASKS[messages[0].text], messages[-1].text))
        return self.calls[-1]

    def _reply(self, task, request, grammar):
        if task == "intent":
            return _first(self.intents, request, "English | value | none")
        if task == "column":
            return _first(self.columns, request, "")
        if task == "describe":
            return next((each for each in self.descriptions if each in request), "")
        if task == "query" and grammar == NEIGHBOUR:
            return ""
        if task == "query":
            return self.queries.pop(0) if self.queries[1:] else next(iter(self.queries), "")
        if task in ("each_document", "outline", "gaps"):
            return getattr(self, task)
        if task in self.sentences:
            return _written(self.sentences[task], request)
        if task == "conflict":
            return _judged(self.conflicts, *request.splitlines()[:2])
        if task == "reword":
            return _first(self.rewordings, request, "")
        if task == "translate":
            return _first(self.translations, request, "")
        return self.verdict if task == "compare" else self._read(request, "Not stated" in grammar)

    def _read(self, request, may_decline):
        lines = re.findall(r"^(\[\d+\]) (.*)", request, re.MULTILINE)
        for answer, facts, asked, reluctantly in self._knowledge:
            cited = [_cited(fact, lines) for fact in facts]
            is_asked = asked in request.partition("\nQuestion: ")[2]
            if all(cited) and is_asked and not (reluctantly and may_decline):
                return "\n".join(cited + [_ending(answer)] * bool(answer))
        return f"Not stated. Search: {self.search}"


def _written(sentences, request):
    lines = re.findall(r"^(\[\d+\]) (.*)", request, re.MULTILINE)
    reply = []
    for sentence, cues in sentences:
        marks = [next((mark for mark, text in lines if cue in text), None) for cue in cues]
        reply += [f"{''.join(filter(None, marks))} {sentence}"] * all(marks)
    return "\n".join(reply)


def _judged(conflicts, first, second):
    for about, *values in conflicts:
        for one, other in values, values[::-1]:
            if one in first and other in second:
                return f"yes | {about} | {one} | {other}"
    return "no"


def _ending(answer):
    return answer if str(answer).startswith("Formula:") else f"Answer: {answer}"


def _first(replies, request, otherwise):
    return next((reply for cue, reply in replies.items() if cue in request), otherwise)


def _cited(fact, lines):
    cue, sentence = (fact, None) if isinstance(fact, str) else fact
    return next((f"{mark} {sentence or text}" for mark, text in lines if cue in text), None)
