"""The manual says what the program does."""

import dataclasses
import inspect
import re
import shlex
from pathlib import Path
from urllib.parse import unquote

import click
import pytest

import stackroom
from scripts import command_reference
from stackroom.cli import main
from tests.files import lines

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])
PUBLIC = {name: getattr(stackroom, name) for name in stackroom.__all__}
VALUES = [name for name, each in PUBLIC.items() if dataclasses.is_dataclass(each)]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def read(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return FENCED.sub("", read(page))


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [unquote(target) for target in targets if not re.match(r"\w+:", target)]


def anchors(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    plain = (re.sub(r"\]\(.*?\)|[^\w -]", "", heading.lower()) for heading in headings)
    named = re.findall(r'<a id="([^"]+)">', prose(page))
    return {*named, *(heading.replace(" ", "-") for heading in plain)}


def described():
    """Each name that starts a row of the API's tables, with its rows."""
    text = prose(DOCS / "python.md") + prose(DOCS / "results.md")
    return dict(re.findall(r"^\| `([\w.]+)(.*(?:\n\| \|.*)*)", text, re.MULTILINE))


def public_members():
    for name, each in PUBLIC.items():
        yield name, each
        if inspect.isclass(each) and name not in VALUES:
            yield from ((f"{name}.{m}", it) for m, it in vars(each).items() if m[0] != "_")


def leads_somewhere(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_relative_links_resolve(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_the_shell_examples_use_real_commands_and_options(page):
    shell = "".join(code for language, code in FENCED.findall(read(page)) if language == "sh")
    for line in re.findall(r"^stackroom (.*)", shell, re.MULTILINE):
        command, words = main, shlex.split(line, comments=True)
        while isinstance(command, click.Group):
            command = command.get_command(None, words.pop(0))
        assert command, line
        known = {name for each in command.params for name in each.opts + each.secondary_opts}
        assert {word for word in words if word.startswith("-")} - known == set(), line


def test_the_index_lists_every_page():
    listed = {"README.md", *links(DOCS / "README.md")}
    assert {page.name for page in DOCS.glob("*.md")} - listed == set()


def test_the_command_reference_is_the_help():
    assert read(command_reference.PAGE) == command_reference.page(), "run `make docs`"


def test_the_architecture_names_every_package():
    parts = (ROOT / "src" / "stackroom").glob("[!_]*")
    names = {part.name for part in parts if part.suffix == ".py" or any(part.glob("*.py"))}
    assert names - set(re.findall(r"`([\w.]+)`", prose(DOCS / "architecture.md"))) == set()


def test_every_public_name_is_described():
    assert dict(public_members()).keys() - described().keys() == set()


def test_every_call_is_given_with_its_arguments():
    rows = described()
    actual = {
        name: [argument for argument in inspect.signature(each).parameters if argument != "self"]
        for name, each in public_members()
        if inspect.isfunction(each) or name in ("Library", "Conversation")
    }
    given = {n: re.findall(r"\w+", row.split(")")[0]) for n, row in rows.items() if row[0] == "("}
    assert given == actual


def test_an_option_has_the_same_default_in_every_call_and_command():
    calls = [PUBLIC[name] for name in ("Conversation", "evaluate", "run_batch", "run_grid")]
    calls += [getattr(stackroom.Library, name) for name in ("search", "ask", "report")]
    defaults = {}
    for call in calls:
        for name, each in inspect.signature(call).parameters.items():
            if each.kind is each.KEYWORD_ONLY:
                assert defaults.setdefault(name, each.default) == each.default, (call, name)
    for name in ("search", "ask", "chat", "report", "batch", "grid", "eval"):
        for option in main.get_command(None, name).params:
            if defaults.get(option.name):
                assert option.default == defaults[option.name], (name, option.name)


@pytest.mark.parametrize("name", VALUES)
def test_every_field_is_described(name):
    fields = {field.name for field in dataclasses.fields(PUBLIC[name])}
    assert fields - set(re.findall(r"`(\w+)`", described()[name])) == set()


def test_the_python_examples_run(models, folder, monkeypatch, capsys):
    monkeypatch.chdir(folder.parent)
    text = "The vessel Sable Wren is owned by Ulverne Towage. The Sable Wren was built in 1998."
    (folder / "charter.txt").write_text(text)
    Path("question-set").mkdir()
    Path("question-set/corpus.jsonl").write_text(lines({"_id": "charter", "text": text}))
    asked = {"id": "1", "question": "Who owns the vessel?", "answers": ["Ulverne Towage"]}
    Path("question-set/questions.jsonl").write_text(
        lines(asked | {"evidence": [{"doc": "charter"}]})
    )
    models.reader.knows("Ulverne Towage", asked="owns")
    models.chat.rules["When was it built?"] = "When was the Sable Wren built?"

    names = {}
    for language, code in FENCED.findall(read(DOCS / "python.md")):
        if language == "python":
            exec(code, names)

    printed = capsys.readouterr().out
    assert "answered Ulverne Towage\n" in printed
    assert "When was the Sable Wren built?\n" in printed
    assert "charter.txt answered Ulverne Towage\n" in printed
    assert "no-such-folder does not exist" in printed
    assert stackroom.verify("report.json", library="library").intact
