"""Runs statements without their inputs: a branch that may or may not be taken leaves a doubt."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

from skillguard.subjects.source.compiled.objects import (
    DOUBT,
    Foreign,
    Frame,
    Items,
    Record,
    doubt,
    merged,
)
from skillguard.subjects.source.compiled.syntax import child, member_parts, variables
from skillguard.subjects.source.files import children, descendants, field, field_text, text_of
from skillguard.subjects.source.values import (
    UNKNOWN,
    Call,
    Definition,
    Member,
    Unknown,
    concatenate,
    is_text,
)

if TYPE_CHECKING:
    from tree_sitter import Node

INDEXES = ("index_expression", "element_access_expression", "array_access")
_FAILURES = ("Err", "Errorf", "New")
_MAX_ROUNDS = 500
Handler = Callable[["Node", Frame], Any]


class Leave(Exception):
    """A return, a throw, or a jump `to_loop`. Only a failure leaves no doubt behind."""

    def __init__(self, failed: bool = False, to_loop: bool = False) -> None:
        self.failed = failed
        self.to_loop = to_loop


class Statements(ABC):
    def __init__(self) -> None:
        self.now = 0
        self.doubtful_since = 0
        """Whatever was born before this time is changed only perhaps."""
        self.results: list[Any] = []
        self.handlers: dict[str, Handler] = {}
        self.handle(self._block, "block constructor_body")
        self.handle(self._declaration, "var_spec const_spec const_item variable_declaration")
        self.handle(self._declaration, "local_variable_declaration")
        self.handle(self._let, "let_declaration")
        self.handle(self._assignment, "short_var_declaration assignment_statement")
        self.handle(self._assignment, "assignment_expression compound_assignment_expr")
        self.handle(
            self._if, "if_statement if_expression ternary_expression conditional_expression"
        )
        self.handle(self._switch, "expression_switch_statement type_switch_statement")
        self.handle(self._switch, "switch_statement switch_expression match_expression")
        self.handle(self._loop, "for_statement for_expression foreach_statement while_statement")
        self.handle(self._loop, "enhanced_for_statement while_expression loop_expression")
        self.handle(self._return, "return_statement return_expression")
        self.handle(self._jump, "throw_statement throw_expression continue_statement")
        self.handle(self._jump, "continue_expression break_statement break_expression")
        self.handle(self._local_function, "function_item local_function_statement")
        self.handle(lambda *_: None, "catch_clause defer_statement type_declaration attribute_item")

    @abstractmethod
    def evaluate(self, node: Node | None, frame: Frame) -> Any: ...

    def handle(self, handler: Handler, kinds: str) -> None:
        self.handlers.update(dict.fromkeys(kinds.split(), handler))

    def in_order(self, node: Node, frame: Frame) -> Any:
        """Gives the last value, as a block does in Rust."""
        value = None
        for part in children(node):
            value = self.evaluate(part, frame)
        return value

    def store(self, container: Any, key: Any, value: Any) -> None:
        """A key of None appends."""
        is_sure = getattr(container, "born", 0) >= self.doubtful_since
        if isinstance(container, list) and key is None:
            container += [value] if is_sure else [value, Unknown()]
        elif isinstance(container, dict) and is_text(key):
            if not is_sure and not getattr(container, "kind", ""):
                container[UNKNOWN] = True
            elif not is_sure:
                value = merged(container.get(key), value)
            container[key] = value
        elif isinstance(container, Foreign) and is_text(key):
            self.change(container, Call(None, key, [value]))
        else:
            while isinstance(container, Member) and not isinstance(container, Foreign):
                container = container.owner
            doubt(container)

    def change(self, target: Foreign | Record, option: Call) -> None:
        target.changes += [option] if target.born >= self.doubtful_since else [option, DOUBT]

    def bind(self, pattern: Node | None, value: Any, frame: Frame) -> None:
        """`Some(x)` and the like are transparent; any other pattern takes a tuple apart."""
        if pattern is None:
            return
        names = [text_of(name) for name in descendants(pattern, "identifier")]
        names = [name for name in names if len(names) == 1 or not name[0].isupper()]
        for name, each in zip(names, _parts(value, len(names)), strict=True):
            frame.variables[name] = each, self.now

    def _block(self, node: Node, frame: Frame) -> Any:
        return self.in_order(node, Frame(frame.path, frame))

    def _local_function(self, node: Node, frame: Frame) -> None:
        frame.variables[field_text(node, "name")] = Definition(node, frame), self.now

    def _declaration(self, node: Node, frame: Frame) -> None:
        for slot in variables(node):
            is_list = slot.type is not None and slot.type.type == "slice_type"
            unset = Items(self.now) if is_list else Unknown(name=slot.name)
            value = self.evaluate(slot.default, frame) if slot.default else unset
            frame.variables[slot.name] = value, self.now

    def _let(self, node: Node, frame: Frame) -> None:
        self.bind(field(node, "pattern"), self.evaluate(field(node, "value"), frame), frame)

    def _assignment(self, node: Node, frame: Frame) -> None:
        left, value = field(node, "left"), self.evaluate(field(node, "right"), frame)
        targets = children(left) if left and left.type == "expression_list" else [left or node]
        operator = node.children[1].type
        for target, each in zip(targets, _parts(value, len(targets)), strict=True):
            if operator == ":=":
                frame.variables[text_of(target)] = each, self.now
                continue
            if operator != "=":
                old = self.evaluate(target, frame)
                appends = operator == "+=" and isinstance(old, str)
                each = concatenate([old, each]) if appends else Unknown()
            self._assign(target, each, frame)

    def _assign(self, target: Node, value: Any, frame: Frame) -> None:
        if target.type in INDEXES:
            owner, key = children(target)[0], children(target)[-1]
            index = self.evaluate(key, frame)
            self.store(self.evaluate(owner, frame), Unknown() if index is None else index, value)
            return
        holding, name, _ = member_parts(target)
        if holding is not None:
            self.store(self.evaluate(holding, frame), name, value)
        elif holder := frame.holder(name):
            old, born = holder.variables[name]
            is_sure = born >= self.doubtful_since
            holder.variables[name] = value if is_sure else merged(old, value), born
        elif name and name != "_":
            self.store(frame.this, name, value)
        elif not name:
            doubt(self.evaluate(target, frame))

    def _if(self, node: Node, outer: Frame) -> Any:
        frame, condition = Frame(outer.path, outer), field(node, "condition")
        self.evaluate(field(node, "initializer"), frame)
        if condition and condition.type == "let_condition":
            subject = self.evaluate(field(condition, "value"), frame)
            self.bind(field(condition, "pattern"), subject, frame)
            holds = False if subject is None else _unwraps(condition, subject) or Unknown()
        else:
            failing = field_text(node, "condition") == "err != nil"
            holds = False if failing else self.evaluate(condition, frame)
        sides = [field(node, "consequence"), field(node, "alternative")]
        if isinstance(holds, bool):
            return self.evaluate(sides[not holds], frame)
        return self._one_of([partial(self.evaluate, side, frame) for side in sides if side])

    def _switch(self, node: Node, frame: Frame) -> Any:
        subject = self.evaluate(field(node, "value") or field(node, "condition"), frame)

        def run(arm: Node) -> Any:
            inner = Frame(frame.path, frame)
            if arm.type != "match_arm":
                return self.in_order(arm, inner)
            self.bind(field(arm, "pattern"), subject, inner)
            return self.evaluate(field(arm, "value"), inner)

        kinds = ("_case", "_arm", "_section", "_rule", "_group")
        arms = [a for a in children(field(node, "body") or node) if a.type.endswith(kinds)]
        if arms and _unwraps(arms[0], subject):
            return run(arms[0])
        return self._one_of([partial(run, arm) for arm in arms])

    def _one_of(self, branches: Sequence[Callable[[], Any]]) -> Any:
        values, before, left_early = [], self.doubtful_since, False
        for branch in branches:
            self._start_doubting()
            try:
                values.append(branch())
            except Leave as leave:
                left_early |= not leave.failed
        self.doubtful_since = before
        if left_early:
            self._start_doubting()
        return reduce(merged, values) if values else Unknown()

    def _start_doubting(self) -> None:
        self.now += 1
        self.doubtful_since = self.now

    def _loop(self, node: Node, frame: Frame) -> None:
        clause = child(node, "range_clause") or node
        pattern = field(clause, "left") or field(clause, "pattern") or field(clause, "name")
        source = self.evaluate(field(clause, "right") or field(clause, "value"), frame)
        is_go = clause is not node

        def run(item: Any) -> None:
            inner = Frame(frame.path, frame)
            self.bind(pattern, item, inner)
            try:
                self.evaluate(field(node, "body"), inner)
            except Leave as leave:
                if not leave.to_loop:
                    raise

        items: list[Any]
        if isinstance(source, dict):
            items = [Unknown() if key == UNKNOWN else (key, source[key]) for key in source]
        elif isinstance(source, list):
            items = [each if type(each) is Unknown or not is_go else (0, each) for each in source]
        else:
            items = [] if is_go and source is None else [Unknown()]
        for item in items[:_MAX_ROUNDS] + [Unknown()] * (len(items) > _MAX_ROUNDS):
            if type(item) is Unknown:
                self._one_of([partial(run, item)])
            else:
                run(item[0] if is_go and len(children(pattern)) == 1 else item)

    def _return(self, node: Node, frame: Frame) -> None:
        value = self.in_order(node, frame)
        last = value[-1] if isinstance(value, tuple) and value else value
        failed = isinstance(last, Call) and last.name in _FAILURES
        if not failed:
            self.results.append(value)
        raise Leave(failed)

    def _jump(self, node: Node, frame: Frame) -> None:
        throws = node.type.startswith("throw")
        raise Leave(failed=throws, to_loop=not throws)


def _parts(value: Any, count: int) -> Sequence[Any]:
    if count == 1:
        return [value]
    if isinstance(value, tuple) and len(value) == count:
        return value
    first = value if isinstance(value, Foreign | dict | str) else Unknown()
    return [first, *(Unknown() for _ in range(count))][:count]


def _unwraps(clause: Node, subject: Any) -> bool:
    """Whether a pattern such as `Some(x)` is sure to match."""
    wrapper = field_text(clause, "pattern").partition("(")[0].rpartition(":")[2]
    is_schema = isinstance(subject, Foreign) and "schema" in subject.name
    is_there = is_schema or isinstance(subject, dict | list | str)
    return is_there and wrapper in ("Some", "Ok", "Object")
