"""Help, mistyped commands, completion, and what only a terminal shows."""

import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from stackroom.cli import main


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("serach mill", "Did you mean 'search'?"),
        ("ask who owns it", "Put quotes around a question"),
        ("-L elsewhere status", "options go after its name"),
    ],
)
def test_a_slip_gets_advice(cli, typed, advice):
    result = cli(*typed.split())
    assert result.exit_code == 2
    assert advice in result.stderr


@pytest.mark.parametrize("group", [[], ["models"], ["memory"]])
def test_no_summary_is_cut_short(cli, group):
    assert "..." not in cli(*group, "--help").stdout.partition("Commands:")[2]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("stackroom re", ["plain,remove", "plain,report"]),
        ("stackroom models ex", ["plain,export"]),
        ("stackroom ask why --ef", ["plain,--effort"]),
        ("stackroom ask why --effort q", ["plain,quick"]),
        ("stackroom ingest arc", ["file,arc"]),
    ],
)
def test_completion(typed, offered):
    env = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    env["_STACKROOM_COMPLETE"] = "bash_complete"
    assert CliRunner().invoke(main, prog_name="stackroom", env=env).stdout.split() == offered


def test_a_terminal_keeps_the_empty_lines_between_hits(cli, stocked, monkeypatch):
    stocked({"a.txt": "The mill grinds rye.", "b.txt": "A flood took the wheel of the mill."})
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert cli("search", "mill").stdout.splitlines().count("") == 2


def test_an_interrupted_ingest_says_how_to_go_on(cli, folder, models, monkeypatch):
    def interrupt(texts):
        raise KeyboardInterrupt

    (folder / "a.txt").write_text("The mill grinds rye.")
    with monkeypatch.context() as patch:
        patch.setattr(models.embedder, "embed_passages", interrupt)
        stopped = cli("ingest", folder)
    assert stopped.exit_code == 1
    assert "The same command goes on" in stopped.stderr
    assert cli("ingest", folder).exit_code == 0
    assert models.embedder.embedded


def test_ingest_expands_a_glob_that_the_shell_left_alone(cli, library, folder):
    for name in "a.txt", "b.txt", "c.md":
        (folder / name).write_text(f"The file {name}.")
    assert "2 added" in cli("ingest", folder / "*.txt").stdout
    assert "*.pdf does not exist" in cli("ingest", folder / "*.pdf").stderr


def test_on_windows_a_filter_is_not_expanded_in_the_current_folder(monkeypatch):
    passed = {}
    monkeypatch.setattr("click.Command.main", lambda *_, **options: passed.update(options))
    main()
    assert passed == {"windows_expand_args": False}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
@pytest.mark.parametrize("typed", ["status", "status --json", "status --help"])
def test_output_that_cannot_be_written_is_one_line(stocked, typed):
    command = [
        sys.executable,
        "-m",
        "stackroom",
        *typed.split(),
        "-L",
        stocked({"a.txt": "Tides."}).path,
    ]
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "Error: The output could not be written: No space left on device.\n"
