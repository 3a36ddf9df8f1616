import itertools
import re

import pytest

from stackroom import ModelError
from stackroom.models.runtimes.gbnf import follows


@pytest.mark.parametrize(
    ("grammar", "pattern"),
    [
        ('root ::= "ab"+ | "]"', r"(ab)+|\]"),
        (r"root ::= [^\n\]]{1,3} [\]\n]?", r"[^\n\]]{1,3}[\]\n]?"),
        ('root ::= x x # Twice.\nx ::= ("a" |\n "")  "b"*', "(a?b*){2}"),
        (r'root ::= [a-b]{2} "\x5d"{2,} | . "\n"', r"[ab]{2}\]{2,}|(?s:.)\n"),
        ('root ::= "a" root-2? \n root-2 ::= "b" root', "a(ba)*"),
        ('root ::= ("a"?)* "b"{0,2}', "a*b{0,2}"),
    ],
)
def test_a_grammar_admits_what_the_same_regular_expression_does(grammar, pattern):
    texts = ["".join(each) for n in range(6) for each in itertools.product("ab]\n", repeat=n)]
    expected = [text for text in texts if re.fullmatch(pattern, text)]
    assert expected
    assert [text for text in texts if follows(text, grammar)] == expected


def test_deep_rules_and_other_alphabets():
    grammar = 'root ::= "(" root ")" | "é\\"港"'
    assert follows("(" * 2_000 + 'é"港' + ")" * 2_000, grammar)
    assert not follows('(é"港', grammar)


@pytest.mark.parametrize(
    "grammar", ["root ::= (", "root ::= other", 'start ::= "a"', 'root ::= "a")']
)
def test_a_broken_grammar_is_refused(grammar):
    with pytest.raises(ModelError, match="GBNF"):
        follows("a", grammar)
