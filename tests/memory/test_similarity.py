import pytest

from stackroom.memory.similarity import gist


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Who owns the Sable Wren?", "  who OWNS the sable wren"),
        ("Who supplies the turbines?", "Who is the supplier of the turbines?"),
        ("What's the Heron's daily hire?", "What is the daily hire of the Heron?"),
        ("In 2023, what was the rent?", "What was the rent in 2023?"),
        ("How much did the repair cost?", "What did the repair cost?"),
        ("Please tell me which ship sank.", "What ship sank?"),
        ("What was the name of the ship that sank?", "What was the ship that sank?"),
    ],
)
def test_rewordings(one, other):
    assert gist(one) == gist(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("What was the rent in 2023?", "What was the rent in 2024?"),
        ("Who is older, Ann or Bo?", "Who is younger, Ann or Bo?"),
        ("Is Ann older than Bo?", "Is Bo older than Ann?"),
        ("Who bought the mill?", "Who sold the mill?"),
        ("Who signed?", "Who has not signed?"),
        ("Who can sign?", "Who can't sign?"),
        ("What left before noon?", "What left after noon?"),
        ("What was paid to Ann?", "What was paid by Ann?"),
        ("Who owns Ulverne?", "Who does Ulverne own?"),
        ("Who is Ann's employer?", "Who is Ann's employee?"),
        ("Who is Ann's mother's father?", "Who is Ann's father's mother?"),
        ("Who is the chair?", "Who was the chair?"),
        ("When was Robert born?", "When was Roberts born?"),
        ("When was Ann born?", "Where was Ann born?"),
        ("What is in Schedule A?", "What is in Schedule B?"),
        ("Which days were below -5?", "Which days were below 5?"),
        ("Which rate is 3.5?", "Which rate is 35?"),
        ("Which bills are > £500?", "Which bills are < £500?"),
        ("Which bills are over £500?", "Which bills are over $500?"),
        ("Who teaches C++?", "Who teaches C#?"),
        ("Who has grade A-?", "Who has grade A?"),
        ("谁买了磨坊？", "谁卖了磨坊？"),
    ],
)
def test_near_misses(one, other):
    assert gist(one) != gist(other)
