"""JavaScript and TypeScript, by tree-sitter."""

import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from skillguard.core.finding import quoted
from skillguard.features.scripts.facts import Facts, Import, Mark
from skillguard.features.scripts.read.nodes import Parsed, is_inside
from skillguard.subjects.source.files import children, field, field_text, text_of

_CONDITIONAL = ("try_statement", "if_statement", "statement_block", "ternary_expression")


def read_javascript(text: str, is_typescript: bool) -> Facts:
    parsed = Parsed("typescript" if is_typescript else "tsx", text)
    if parsed.root.has_error:
        return Facts([_syntax_fault(parsed)])
    marks = [*_commonjs(parsed), *_failures(parsed), *_redeclared(parsed)]
    is_closed = "process.argv" in text and not re.search(r"child_process|Bun\.spawn|execa", text)
    spells_flags = is_closed and bool(re.search(r"""=== ?['"]--\w|case ['"]--\w""", text))
    return Facts(marks, list(_imports(parsed)), spells_flags=spells_flags)


def _syntax_fault(parsed: Parsed) -> Mark:
    """The grammar rejects some valid code, but leaves its brackets and quotes paired."""
    tokens: Counter[str] = Counter()
    pending = [parsed.root]
    while pending:
        node = pending.pop()
        pending += node.children
        tokens[node.type] += not node.is_missing
    opened = [tokens["{"] + tokens["${"] + tokens["{|"], tokens["("], tokens["["]]
    closed = [tokens["}"] + tokens["|}"], tokens[")"], tokens["]"]]
    span = parsed.span(parsed.first_error())
    if opened != closed or any(tokens[quote] % 2 for quote in "'\"`"):
        return Mark("likely-syntax", span, "a bracket or quote has no partner")
    return Mark("unparsed", span, "")


def _redeclared(parsed: Parsed) -> Iterator[Mark]:
    seen = set()
    for node in parsed.root.named_children:
        for declarator in children(node) if node.type == "lexical_declaration" else ():
            name = field(declarator, "name")
            if name and name.type == "identifier":
                if name.text in seen:
                    message = f"{quoted(text_of(name))} is declared twice"
                    yield Mark("syntax", parsed.span(name), message)
                seen.add(name.text)


def _requires(parsed: Parsed) -> list[Node]:
    calls = parsed.nodes["call_expression"] if "require(" in parsed.text else []
    return [call for call in calls if field_text(call, "function") == "require"]


def _commonjs(parsed: Parsed) -> Iterator[Mark]:
    """What an ES module does not have."""
    uses = [node for node in parsed.nodes["identifier"] if node.text in (b"__dirname", b"require")]
    for node in uses:
        name = text_of(node)
        is_own = re.search(rf"(?:const|let|var|function|typeof) {name}\b|{name} ?[=,]", parsed.text)
        if not is_own and not is_inside(node, "try_statement"):
            yield Mark("commonjs", parsed.span(node), quoted(name))
        return


def _failures(parsed: Parsed) -> Iterator[Mark]:
    for call in parsed.nodes["call_expression"]:
        if call.text == b"process.exit(1)":
            yield Mark("exit-1", parsed.span(children(field(call, "arguments"))[0]), "")


def _imports(parsed: Parsed) -> Iterator[Import]:
    for node in parsed.nodes["import_statement"] + parsed.nodes["export_statement"]:
        source = field(node, "source")
        if source and not re.match(r"(?:im|ex)port type\b", text_of(node)):
            yield Import(text_of(source)[1:-1], parsed.span(source))
    for call in _requires(parsed):
        given = children(field(call, "arguments"))
        if given and given[0].type == "string" and not is_inside(call, *_CONDITIONAL):
            yield Import(text_of(given[0])[1:-1], parsed.span(given[0]), way="require")
