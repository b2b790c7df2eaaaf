"""Works out expressions, following the repository's own functions. Nothing is really run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

from skillguard.subjects.source.compiled import syntax
from skillguard.subjects.source.compiled.expressions import Expressions
from skillguard.subjects.source.compiled.library import Library
from skillguard.subjects.source.compiled.objects import (
    Foreign,
    Frame,
    Items,
    Record,
    Step,
    Typed,
    as_one,
    doubt,
    merged,
)
from skillguard.subjects.source.compiled.statements import Leave
from skillguard.subjects.source.compiled.syntax import Declared
from skillguard.subjects.source.files import children, field, field_text, text_of
from skillguard.subjects.source.values import Call, Definition, Either, Unknown, unnamed

if TYPE_CHECKING:
    from tree_sitter import Node

    from skillguard.subjects.source.compiled.project import Project

_MAX_CALLS_DEEP = 10
_STEPS_FOR_A_CALL = 6_000
_STEPS_WORTH_SAVING = 40
_STEPS_FOR_A_RUN = 150_000
_NEVER_RETURN = ("panic", "unreachable", "todo", "unimplemented", "bail", "Fatal", "Fatalf")
_OF_A_TYPE = ("schema_for", "schema_from_type")


class _TooLong(Exception):
    pass


class Evaluator(Expressions):
    def __init__(
        self, project: Project, is_sought: Callable[[Any], bool], as_written: bool = False
    ) -> None:
        """A call that makes or takes what `is_sought` is never passed over.

        `as_written` keeps calls as such, for a reader of the code's wording.
        """
        super().__init__(project)
        self._is_sought = is_sought
        self._running: list[Node] = []
        self._fruitless: dict[object, Any] = {}
        self.as_written = as_written
        self.gave_up = False
        """Set when a run was too long to finish."""
        self._steps_left = _STEPS_FOR_A_RUN
        self._library = Library(lambda: self.now, self.store)
        self.handle(self._call, "call_expression invocation_expression method_invocation")
        self.handle(self._conversion, "type_conversion_expression")
        self.handle(self._macro, "macro_invocation")
        self.handle(self._creation, "object_creation_expression")
        self.handle(self._creation, "implicit_object_creation_expression")
        self.handle(self._delegation, "explicit_constructor_invocation constructor_initializer")

    def evaluate(self, node: Node | None, frame: Frame) -> Any:
        if node is None:
            return None
        self._steps_left -= 1
        if self._steps_left < 0:
            raise _TooLong
        if handler := self.handlers.get(node.type):
            return handler(node, frame)
        if node.type.endswith("_type"):
            return self.typed(node, frame)
        self.in_order(node, frame)
        return Unknown()

    def safely(self, compute: Callable[..., Any], *given: Any) -> Any:
        """The way in from outside: it bounds the work, and never raises."""
        before = self._steps_left, self.trail, self.doubtful_since, self.results
        self._steps_left, self.trail, self.doubtful_since = _STEPS_FOR_A_RUN, (), 0
        self.results = []
        try:
            return compute(*given)
        except Leave:
            return Unknown()
        except (_TooLong, RecursionError, IndexError):  # Bad syntax leaves nodes without parts.
            self.gave_up = True
            return Unknown()
        finally:
            self._steps_left, self.trail, self.doubtful_since, self.results = before

    def invoke(
        self, function: Definition, given: Sequence[Any] | None, named: dict[Any, Any] | None = None
    ) -> Any:
        """With None for arguments, each is unknown."""
        node, outer = function.node, function.scope
        assert isinstance(outer, Frame)
        frame, body = Frame(outer.path, outer), syntax.body_of(node)
        self.called.add((outer.path, node.start_byte))
        for receiver in children(field(node, "receiver")):
            frame.variables[field_text(receiver, "name")] = frame.this, self.now
        value: Any
        for index, slot in enumerate(syntax.parameters(node)):
            if given is None:
                value = self.typed(slot.type, frame) if slot.type else Unknown()
                value = value if getattr(value, "declared", None) else Unknown(name=slot.name)
                value = [Unknown()] if slot.is_variadic else value
            elif slot.is_variadic:
                value = Items(self.now, given[index:])
            elif index < len(given):
                value = given[index]
            elif named and slot.name in named:
                value = named[slot.name]
            else:
                value = self.evaluate(slot.default, frame) if slot.default else Unknown()
            frame.variables[slot.name.removeprefix("mut ")] = value, self.now
        before, self.results = (self.results, self.doubtful_since), []
        try:
            self.evaluate(syntax.child(node, "constructor_initializer"), frame)
            value = self.evaluate(body, frame)
            if body and (body.type != "block" or self.project.language == "rust"):
                self.results += [] if value is None else [value]
        except Leave:
            pass
        finally:
            results, (self.results, self.doubtful_since) = self.results, before
        return reduce(merged, results) if results else Unknown()

    def _call(self, node: Node, frame: Frame) -> Any:
        callee = field(node, "function") or node
        holder, name, types = syntax.member_parts(callee)
        listed = field(node, "arguments")
        first = next(iter(children(listed)), None)
        if name == "nameof":
            return syntax.type_name(first)
        if name == "make" and first and self.project.language == "go":
            return Record(self.now) if first.type == "map_type" else Items(self.now)
        types = types or children(field(node, "type_arguments"))
        given, named = self.arguments(listed, frame)
        if not name:
            return self._apply(self.evaluate(callee, frame), None, "", node, frame, given, named)
        owner = self.evaluate(holder, frame)
        owner = owner if self.as_written else as_one(owner)
        if holder is None:
            target = self.lookup(name, frame, len(given))
        else:
            target = self.qualified(callee, owner, name, frame, len(given))
        return self._apply(target, owner, name, node, frame, given, named, types)

    def _conversion(self, node: Node, frame: Frame) -> Any:
        """Go's grammar cannot tell `f[T](x)` from a conversion."""
        kind, value = field(node, "type"), self.evaluate(field(node, "operand"), frame)
        if kind is None or kind.type != "generic_type":
            return value
        holder, name, types = syntax.member_parts(kind)
        owner = self.evaluate(holder, frame)
        target = self.member(owner, name) if holder else self.lookup(name, frame)
        return self._apply(target, owner, name, node, frame, [value], {}, types)

    def _apply(
        self,
        target: Any,
        owner: Any,
        name: str,
        node: Node,
        frame: Frame,
        given: list[Any],
        named: dict[Any, Any],
        types: Sequence[Node] = (),
    ) -> Any:
        target, step = unnamed(target), Step(frame.path, node, given)
        self.note_group([owner, *given])
        typed = [self.typed(each, frame) for each in types]
        if isinstance(target, Definition) and syntax.body_of(target.node):
            follow = partial(self._follow, self._with_types(target, typed), step, named)
            if not self.as_written:
                return self._reflection(target, name, given) or follow()
            if "rror" in name or not (_gives_text(target) or any(map(_is_words, given))):
                return Call(owner, name, given, named)
            return Call(owner, name, given, named, lambda: (self.safely(follow), target))
        if isinstance(target, Typed) and target.declared and len(given) == 1:
            if target.declared.node.type in ("type_spec", "type_alias"):
                return given[0]
        elif isinstance(target, Foreign | Either) or (owner is None and frame.holder(name)):
            # A library's option, or a function that was passed in, is applied to its argument.
            for each in given:
                if isinstance(each, Record | Foreign) and isinstance(target, Foreign):
                    self.change(each, target)
                elif isinstance(each, Record | Foreign):
                    doubt(each)
        if name in _NEVER_RETURN and not self.as_written:
            raise Leave(failed=True)
        call = Foreign(owner, name, given, named)
        call.types, call.born = typed, self.now
        is_method = owner is not None and "::" + name not in field_text(node, "function")[-80:]
        result = self._library.result(call, is_method, lambda key: self.variable(key, frame))
        if result is call:
            if isinstance(owner, Foreign | Record):
                self.change(owner, call)
            self.note(call, step)
        return result

    def _reflection(self, function: Definition, name: str, given: list[Any]) -> Foreign | None:
        """The repository's own `schemaOf(Order.class)` is taken for a usual generator, in doubt."""
        kind = given[0] if len(given) == 1 and isinstance(given[0], Typed) else None
        if not kind or getattr(kind.node.parent, "type", "") != "class_literal":
            return None
        returned = syntax.type_name(syntax.result_type(function.node))
        if "schema" not in name.lower() or self.project.find(returned, function.scope.path):
            return None
        call = Foreign(None, name, given)
        doubt(call)
        return call

    def _with_types(self, function: Definition, types: Sequence[Typed]) -> Definition:
        if not types or not isinstance(function.scope, Frame):
            return function
        frame = Frame(function.scope.path, function.scope)
        listed = children(field(function.node, "type_parameters"))
        names = [n for each in listed for n in each.children_by_field_name("name") or [each]]
        for name, kind in zip((n for n in names if n.is_named), types, strict=False):
            frame.variables[text_of(name)] = kind, self.now
        return Definition(function.node, frame)

    def _follow(self, function: Definition, step: Step, named: dict[Any, Any]) -> Any:
        """Long calls that lead nowhere, such as reflection, are gone through only once."""
        this = getattr(function.scope, "this", None)
        outline = self._outline([this, *step.arguments, *named.values()])
        key = outline and (function.scope.path, function.node.start_byte, outline)
        if key in self._fruitless:
            return self._fruitless[key]
        left, made = self._steps_left, len(self.made)
        result = self._bounded(function, step, named)
        if key and left - self._steps_left > _STEPS_WORTH_SAVING and self._is_vague(result):
            is_pure = not any(self._is_sought(value) for value, _ in self.made[made:])
            self._fruitless |= {key: result} if is_pure else {}
        return result

    def _is_vague(self, result: Any) -> bool:
        parts = result if isinstance(result, tuple) else [result]
        return not any(isinstance(each, Definition) for each in parts) and bool(
            self._outline(parts)
        )

    def _outline(self, values: Sequence[Any]) -> tuple[Any, ...] | None:
        """All that a call can learn from them. None if it could change one."""
        parts: list[Any] = []
        for value in values:
            if isinstance(value, dict) or (isinstance(value, Foreign) and self._is_sought(value)):
                return None
            if isinstance(value, list | tuple):
                inner = self._outline(value) if self.project.language == "go" else None
                if inner is None:
                    return None
                parts.append(inner)
            elif isinstance(value, Unknown | Definition):
                parts.append((isinstance(value, Typed) and value.name,))
            else:
                parts.append(value)
        return tuple(parts)

    def _bounded(self, function: Definition, step: Step, named: dict[Any, Any]) -> Any:
        """A call that runs too long is given up, and the code after it is still read."""
        trail, left = self.trail, self._steps_left
        recurs = function.node in self._running
        self._running.append(function.node)
        allowed = min(left, _STEPS_FOR_A_CALL // (len(trail) + 1))
        self.trail, self._steps_left = (*trail, step), allowed
        try:
            if len(trail) < _MAX_CALLS_DEEP and not recurs:
                return self.invoke(function, step.arguments, named)
        except _TooLong:
            pass
        finally:
            self._running.pop()
            self.trail, self._steps_left = trail, left - (allowed - self._steps_left)
        for each in (*step.arguments, getattr(function.scope, "this", None)):
            doubt(each)
        return Unknown()

    def _macro(self, node: Node, frame: Frame) -> Any:
        name, tokens = syntax.type_name(field(node, "macro")), children(node)[-1]
        if name in ("json", "object"):
            return self.json(tokens.children[1:-1], frame)
        if name.startswith(_OF_A_TYPE):
            call = Foreign(None, name)
            call.types = [self.typed(kind, frame) for _, kind in syntax.arguments(tokens)]
            return call
        given, named = self.arguments(tokens, frame)
        if name == "include_str" and given:
            return self.included(frame.path, given[0])
        return self._apply(None, None, name, node, frame, given, named)

    def _creation(self, node: Node, frame: Frame) -> Any:
        spelled = field(node, "type") or _declared_type(node)
        kind = self.typed(spelled, frame) if spelled else None
        name, declared = (kind.name, kind.declared) if kind else ("", None)
        listed = field(node, "arguments") or syntax.child(node, "argument_list")
        given, named = self.arguments(listed, frame)
        initializer = syntax.child(node, "initializer_expression")
        made: Any
        if declared and not self.as_written:
            made = Record(self.now, name, declared)
            self.note(made, Step(frame.path, node, given))
            self._construct(declared, made, Step(frame.path, node, given), named)
        elif initializer and not given:
            is_list = name in ("List", "JsonArray", "HashSet")
            is_map = name.endswith(("Dictionary", "JsonObject"))
            made = Items(self.now) if is_list else Record(self.now, "" if is_map else name or "new")
            self.note(made, Step(frame.path, node))
        else:
            made = self._apply(None, None, name, node, frame, given, named)
        return self.initialise(made, initializer, frame)

    def _construct(self, kind: Declared, made: Record, step: Step, named: dict[Any, Any]) -> None:
        if kind == made.declared:
            for each in self.project.members(kind):
                is_own = each.kind == "value" and "static" not in syntax.modifiers(each.node)
                if is_own and each.value and each.name not in made:
                    made[each.name] = self.evaluate(each.value, self.frame_of(each, made))
        count = len(step.arguments) + len(named)
        found = [each for each in self.project.members(kind) if each.owner == kind.name]
        if constructor := self.overload(found, syntax.CONSTRUCTOR, count):
            self._follow(
                Definition(constructor.node, self.frame_of(constructor, made)), step, named
            )
        else:
            names = [slot.name for slot in syntax.parameters(kind.node)]
            made.update(dict(zip(names, step.arguments, strict=False)) | named)

    def _delegation(self, node: Node, frame: Frame) -> None:
        """`super(...)`, `base(...)` or `this(...)`, in a constructor."""
        given, named = self.arguments(syntax.child(node, "argument_list"), frame)
        if frame.owner and isinstance(frame.this, Record):
            to_itself = text_of(node).lstrip(": ").startswith("this")
            for kind in [frame.owner] if to_itself else self.project.bases(frame.owner)[:1]:
                self._construct(kind, frame.this, Step(frame.path, node, given), named)

    def run(self, declared: Declared) -> None:
        """Goes through a declaration with nothing known of its arguments."""
        if declared.kind != "function":
            self.value_of(declared)
            return
        frame = self.frame_of(declared)
        if declared.name == syntax.CONSTRUCTOR and frame.owner:
            frame.this = Record(self.now, declared.owner, frame.owner)
        self.safely(self.invoke, Definition(declared.node, frame), None)

    def instance_of(self, kind: Declared) -> Any:
        """As its constructor leaves it, with nothing known of the arguments."""
        if self.project.language in ("go", "rust"):
            return self.value_of(kind)
        made, own = Record(self.now, kind.name, kind), self.project.members(kind)
        constructor = next((e.node for e in own if e[1:3] == (syntax.CONSTRUCTOR, kind.name)), None)
        given = [Unknown() for _ in syntax.parameters(constructor or kind.node)]
        self.safely(self._construct, kind, made, Step(kind.path, kind.node, given), {})
        return made


def _gives_text(function: Definition) -> bool:
    return syntax.type_name(syntax.result_type(function.node)) in ("string", "String", "str")


def _is_words(value: object) -> bool:
    return isinstance(value, str) and " " in value


def _declared_type(creation: Node) -> Node | None:
    """What C#'s `new()` makes, where a declaration says so."""
    node = creation.parent
    while node and node.type in ("variable_declarator", "arrow_expression_clause"):
        node = node.parent
    return syntax.result_type(node) if node and node.type.endswith("_declaration") else None
