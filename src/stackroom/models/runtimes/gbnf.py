"""Whether a text follows a GBNF grammar, for a reply from a server that may have ignored it.

The grammar is rewritten without groups or repeats, and recognised by Earley's algorithm (1970).
"""

import codecs
import re
from collections import defaultdict, deque
from functools import lru_cache

from stackroom.core.errors import ModelError

_Symbol = str | re.Pattern[str]  # A rule's name, or the choices for one character.
_Body = tuple[_Symbol, ...]
_Item = tuple[str, _Body, int, int]  # A rule, its body, how much of that is read, and from where.

_TOKEN = re.compile(
    r"""\#.*|[\w-]+\s*::=|[\w-]+|"(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|\{[\d,\s]*\}|\S"""
)
_CHARACTER = re.compile(r"\\(?:x\w{2}|u\w{4}|U\w{8}|.)|.", re.DOTALL)
_REPEATS = {"*": "{0,}", "+": "{1,}", "?": "{0,1}"}


def follows(text: str, grammar: str) -> bool:
    rules = _rules(grammar)
    waiting: list[dict[str, list[_Item]]] = []  # At each place, for each rule that may start there.
    reached: set[_Item] = {("", ("root",), 0, 0)}
    for place in range(len(text) + 1):
        waiting.append(defaultdict(list))
        seen, todo, reached = reached, list(reached), set()
        empty = set()  # Rules that have matched nothing here.
        while todo:
            name, body, read, start = item = todo.pop()
            found: list[_Item] = []
            if read == len(body):
                found = [(n, b, r + 1, s) for n, b, r, s in waiting[start][name]]
                empty |= {name} if start == place else set()
            elif isinstance(symbol := body[read], str):
                if not waiting[place][symbol]:
                    found = [(symbol, each, 0, place) for each in rules[symbol]]
                waiting[place][symbol].append(item)
                found += [(name, body, read + 1, start)] * (symbol in empty)
            elif symbol.match(text, place):
                reached.add((name, body, read + 1, start))
            todo += set(found) - seen
            seen.update(found)
    return ("", ("root",), 1, 0) in seen


@lru_cache(maxsize=8)
def _rules(grammar: str) -> dict[str, list[_Body]]:
    tokens = deque(token for token in _TOKEN.findall(grammar) if not token.startswith("#"))
    rules: dict[str, list[_Body]] = {}
    while tokens and tokens[0].endswith("::="):
        name = tokens.popleft().removesuffix("::=").strip()
        rules[name] = _alternatives(tokens, rules)
    used = {s for bodies in rules.values() for body in bodies for s in body if isinstance(s, str)}
    if tokens or not {"root", *used} <= rules.keys():
        raise ModelError("The grammar for the chat model is not valid GBNF.")
    return rules


def _alternatives(tokens: deque[str], rules: dict[str, list[_Body]]) -> list[_Body]:
    bodies: list[list[_Body]] = [[]]  # Each is a list of the parts that a repeat may follow.
    while tokens and tokens[0] != ")" and not tokens[0].endswith("::="):
        token = tokens.popleft()
        token = _REPEATS.get(token, token)
        if token == "|":
            bodies.append([])
        elif token == "(":
            group = _named(_alternatives(tokens, rules), rules)
            bodies[-1].append((group if tokens and tokens.popleft() == ")" else token,))
        elif token.startswith("{") and bodies[-1]:
            bodies[-1].append(_repeated(bodies[-1].pop(), token, rules))
        else:
            bodies[-1].append(_plain(token))
    return [tuple(symbol for part in body for symbol in part) for body in bodies]


def _plain(token: str) -> _Body:
    inner = _CHARACTER.findall(token[1:-1])
    if token.startswith('"'):
        return tuple(re.compile(_escaped(each)) for each in inner)
    if token.startswith("["):
        members = (each if each in ("^", "-") else _escaped(each) for each in inner)
        return (re.compile(f"[{''.join(members)}]"),)
    return (re.compile(".", re.DOTALL) if token == "." else token,)


def _escaped(written: str) -> str:
    is_code = len(written) > 1 and written[1] in "xuUnrt"
    return re.escape(codecs.decode(written, "unicode_escape") if is_code else written[-1])


def _repeated(part: _Body, bounds: str, rules: dict[str, list[_Body]]) -> _Body:
    least, comma, most = (each.strip() for each in bounds[1:-1].partition(","))
    more: _Body = ()
    if comma and not most:
        more = (name := _named([()], rules),)
        rules[name].append(more + part)
    for _ in range(int(most or 0) - int(least or 0)):
        more = (_named([(), part + more], rules),)
    return part * int(least or 0) + more


def _named(bodies: list[_Body], rules: dict[str, list[_Body]]) -> str:
    rules[name := f"#{len(rules)}"] = bodies
    return name
