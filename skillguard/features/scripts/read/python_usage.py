"""Rebuilds an argparse parser from the calls that make it, where they are plain to see."""

import ast
import re
from collections.abc import Sequence

from skillguard.features.scripts.facts import Option, Usage

_NOT_PLAIN = r"parse_known|REMAINDER|prefix_chars|parents\s*=|sys\.argv|add_help|\bAction\)"
_NO_VALUE = ("store_true", "store_false", "store_const", "append_const", "count", "version", "help")
_GROUPS = ("add_subparsers", "add_argument_group", "add_mutually_exclusive_group")


class _NotPlain(Exception):
    pass


def usage_of(text: str, calls: Sequence[ast.Call], assignments: list[ast.Assign]) -> Usage | None:
    """`calls` are in the order of the text."""
    text = re.sub(r"(?:main|parse_args)\(sys\.argv\[1:\]\)|len\(sys\.argv\)", "", text)
    if text.count("ArgumentParser(") != 1 or re.search(_NOT_PLAIN, text):
        return None
    builder = _Builder(
        {
            node.value: ast.unparse(node.targets[0])
            for node in assignments
            if isinstance(node.value, ast.Call)
        }
    )
    try:
        for call in calls:
            builder.add(call)
    except _NotPlain:
        return None
    return builder.root if builder.named else None


class _Builder:
    def __init__(self, targets: dict[ast.Call, str]) -> None:
        self.root = Usage({}, [], {})
        self.named: dict[str, Usage] = {}
        self._targets = targets

    def add(self, call: ast.Call) -> None:
        method = getattr(call.func, "attr", getattr(call.func, "id", ""))
        made = None
        if method == "ArgumentParser":
            made = self.root
        elif method in _GROUPS:
            made = self._receiver(call)
        elif method == "add_parser":
            made = Usage({}, [], {})
            aliases = _keywords(call).get("aliases", ast.List([], ast.Load()))
            for name in _texts([*call.args, *getattr(aliases, "elts", [aliases])]):
                self._receiver(call).commands[name] = made
        elif method == "add_argument":
            self._add_argument(call)
        elif any(
            isinstance(given, ast.Name) and given.id in self.named
            for given in (*call.args, *_keywords(call).values())
        ):
            raise _NotPlain  # Another function may add to it.
        if made and call in self._targets:
            self.named[self._targets[call]] = made

    def _receiver(self, call: ast.Call) -> Usage:
        name = ast.unparse(call.func).rpartition(".")[0]
        if name not in self.named:
            raise _NotPlain
        return self.named[name]

    def _add_argument(self, call: ast.Call) -> None:
        usage, names, keywords = self._receiver(call), _texts(call.args), _keywords(call)
        if not names or None in keywords:
            raise _NotPlain
        action = ast.unparse(keywords["action"]).strip("'") if "action" in keywords else "store"
        values: int | None = None
        if action.endswith("BooleanOptionalAction"):
            values, names = 0, names + [f"--no-{name[2:]}" for name in names]
        elif action in _NO_VALUE:
            values = 0
        elif action in ("store", "append") and "nargs" not in keywords:
            values = 1
        # `type` may change a word before it is compared.
        listed = [] if "type" in keywords else getattr(keywords.get("choices"), "elts", [])
        is_literal = all(isinstance(each, ast.Constant) for each in listed)
        choices = [str(each.value) for each in listed] if is_literal else []
        if names[0].startswith("-"):
            required = getattr(keywords.get("required"), "value", False) is True
            usage.options[" ".join(names)] = Option(values, choices, required)
        else:
            usage.positionals.append(Option(values, choices))


def _keywords(call: ast.Call) -> dict[str | None, ast.expr]:
    return {keyword.arg: keyword.value for keyword in call.keywords}


def _texts(nodes: Sequence[ast.expr]) -> list[str]:
    texts = [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    if len(texts) < len(nodes):
        raise _NotPlain
    return texts
