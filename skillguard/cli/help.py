"""What `--help` prints."""

import argparse
from collections.abc import Mapping

from skillguard.cli.console import formatter
from skillguard.core.feature import Command, Purpose

_PURPOSES: dict[Purpose, str] = {
    "gate": "Can this merge?",
    "skills": "Does a skill load, fire and help?",
    "servers": "Does an MCP server work for its callers?",
    "evidence": "Add evidence",
    "set-up": "Set up",
    "ci": "In CI",
}
_SHARED_GROUPS = ("what counts", "the report")


def overview(commands: Mapping[str, Command]) -> str:
    paragraphs = [
        "usage: skillguard COMMAND [PATH ...] [flags]",
        "The merge gate for agent skills and MCP tools. Start with `skillguard check`.",
    ]
    for purpose, title in _PURPOSES.items():
        rows = (f"  {n:<10}{c.summary}" for n, c in commands.items() if c.purpose == purpose)
        paragraphs.append("\n".join([title, *rows]))
    paragraphs.append(
        "`skillguard COMMAND --help` lists its flags, and `skillguard --version` the version.\n"
        "Exit status: 0 go, 1 no-go, 2 could not run."
    )
    return "\n\n".join(paragraphs) + "\n"


def usage(parser: argparse.ArgumentParser) -> str:
    writer = formatter(parser.prog)
    writer.add_usage(None, parser._get_positional_actions(), [])
    return f"{writer.format_help().rstrip()} [flags]\n"


def command_help(parser: argparse.ArgumentParser, command: Command) -> str:
    """The command's own flags come first, and those that it has no use for are left out."""
    idle = command.idle_flags.split()
    examples = [f"skillguard {example}" for example in command.examples]
    shown = [f"  {example}\n" for example in examples if example.startswith(parser.prog)]
    about, flags = formatter(parser.prog), formatter(parser.prog)
    about.add_text(" ".join(filter(None, [parser.description, parser.epilog])))
    for group in sorted(parser._action_groups, key=lambda group: group.title in _SHARED_GROUPS):
        actions = [a for a in group._group_actions if set(a.option_strings).isdisjoint(idle)]
        flags.start_section(group.title)
        flags.add_text(group.description)
        flags.add_arguments(actions)
        flags.end_section()
    title = "examples" if shown[1:] else "example"
    parts = [usage(parser), about.format_help(), f"{title}:\n{''.join(shown)}", flags.format_help()]
    return "\n".join(filter(None, parts))
