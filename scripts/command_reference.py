"""Rewrite the reference in docs/commands.md from each command's --help."""

from copy import copy
from pathlib import Path

import click

from stackroom.cli import main, options

PAGE = Path(__file__).resolve().parent.parent / "docs" / "commands.md"
MARK = "<!-- `make docs` writes the rest of this page from --help. -->\n"
SHARED = click.command()(options.with_library(lambda: None)).params


def contexts(context):
    """Of this command and all below it."""
    yield context
    group = context.command
    for name in group.list_commands(context) if isinstance(group, click.Group) else ():
        yield from contexts(click.Context(group.get_command(context, name), context, name))


def section(context):
    """The shared options are only named, since they would otherwise fill half of the page."""
    command = copy(context.command)
    shared = [each for each in command.params if each.opts in [s.opts for s in SHARED]]
    command.params = [each for each in command.params if each not in shared]
    command.add_help_option = False
    names = ", ".join(f"`{each.opts[-1]}`" for each in shared)
    also = f"\n[Shared options](#shared-options): {names}.\n" if shared else ""
    return f"### {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n{also}"


def page():
    root = click.Context(main, info_name="stackroom", terminal_width=110)
    shared = root.make_formatter()
    shared.write_dl([option.get_help_record(root) for option in SHARED])
    first, *others = map(section, contexts(root))
    head, _, _ = PAGE.read_text(encoding="utf-8").partition(MARK)
    parts = [head + MARK, first, f"### Shared options\n\n```text\n{shared.getvalue()}```\n"]
    return "\n".join([*parts, *others])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
