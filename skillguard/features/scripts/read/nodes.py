"""What the readers of tree-sitter's trees share."""

from collections import defaultdict

from tree_sitter import Node

from skillguard.core.fix import Span
from skillguard.features.scripts.facts import span_of_bytes
from skillguard.subjects.source.files import descendants, parse


class Parsed:
    def __init__(self, grammar: str, text: str) -> None:
        self.text = text
        self.root = parse(grammar, text)
        self._lines = text.split("\n")
        self.nodes: defaultdict[str, list[Node]] = defaultdict(list)
        for node in descendants(self.root):
            self.nodes[node.type].append(node)

    def span(self, node: Node) -> Span:
        return span_of_bytes(self._lines, node.start_point, node.end_point)

    def first_error(self) -> Node:
        node = self.root
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        return node


def is_inside(node: Node, *kinds: str) -> bool:
    above = node.parent
    while above and above.type not in kinds:
        above = above.parent
    return above is not None
