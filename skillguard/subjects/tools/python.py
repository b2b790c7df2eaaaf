"""Tools in Python source: decorators, `add_tool`, `Tool(...)` and plain dictionaries."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from skillguard.files.tree import Tree
from skillguard.subjects.source.files import Source
from skillguard.subjects.source.python_values import Function, last_name
from skillguard.subjects.source.values import Definition, Scope, Unknown, is_text
from skillguard.subjects.tools.draft import Draft
from skillguard.subjects.tools.model import ServerInstructions, Tool
from skillguard.subjects.tools.python_drafts import (
    FUNCTION_KEYS,
    SCHEMA_KEYS,
    PythonDrafts,
    is_function,
    is_registration,
)
from skillguard.subjects.tools.python_schemas import PythonSchemas
from skillguard.subjects.tools.signs import PYTHON_GENERATORS, registers_in_a_loop

_MAY_HELP = re.compile(r"(?i)tool|^_?(?:reg|add)")
_MAX_HELPERS = 2
_LONGEST_HELPER = 150
_MAX_ROUNDS = 500
_SDKS = ("mcp", "fastmcp", "claude_agent_sdk")


class PythonTools:
    def __init__(self, tree: Tree) -> None:
        schemas = PythonSchemas(tree)
        self._tree = tree
        self._values = schemas.values
        self._drafts = PythonDrafts(schemas)
        self._registering: dict[ast.AST, bool] = {}
        self._explained: set[Function] = set()

    def read(self, source: Source) -> list[Tool]:
        root = source.readable_python
        scope = self._values.module(source.path)
        assert scope is not None
        self._explained = set()
        found = list(self._walk(root.body, scope))
        own = self._explained.intersection(ast.walk(root)) if self._explained else ()
        # Where a helper was read through its callers, it registers nothing else.
        tools = [
            draft.finish("python", source.path, line)
            for line, draft in found
            if is_text(draft.name) or not any(f.lineno <= line <= (f.end_lineno or 0) for f in own)
        ]
        return sorted(tools, key=lambda tool: tool.line)

    def instructions(self, source: Source) -> Iterator[ServerInstructions]:
        """Raises BadFile for bad syntax."""
        scope = self._values.module(source.path)
        for call in ast.walk(source.python):
            if scope and isinstance(call, ast.Call) and last_name(call).endswith(("MCP", "Server")):
                for given in (each for each in call.keywords if each.arg == "instructions"):
                    if isinstance(text := self._values.evaluate(given.value, scope), str):
                        yield ServerInstructions(source.path, given.lineno, str(text))

    def _walk(
        self, nodes: Sequence[ast.AST], outer: Scope, depth: int = 0
    ) -> Iterator[tuple[int, Draft]]:
        """`depth` counts the helpers that were entered on the way."""
        pending = [(node, outer) for node in reversed(nodes)]
        while pending:
            node, scope = pending.pop()
            if isinstance(node, Function | ast.ClassDef):
                definition = Definition(node, scope)
                if isinstance(node, Function):
                    yield from self._from_decorators(definition, scope)
                elif draft := self._drafts.of_class(definition):
                    yield node.lineno, draft
                inner = self._values.inside(definition, anew=depth > 0)
                pending += [(child, inner) for child in reversed(node.body)]
            elif rounds := self._rounds(node, scope):
                pending += reversed(rounds)
            elif isinstance(node, ast.expr) and (drafts := self._from_any(node, scope, depth)):
                yield from ((node.lineno, draft) for draft in drafts)
            else:
                yield from self._from_list(node, scope) if isinstance(node, ast.stmt) else ()
                pending += [(child, scope) for child in reversed([*ast.iter_child_nodes(node)])]

    def _from_any(self, node: ast.expr, scope: Scope, depth: int) -> list[Draft]:
        draft = self._from_expression(node, scope)
        if isinstance(node, ast.Call) and depth < _MAX_HELPERS:
            helped = self._through_helper(node, scope, depth)
            if helped and (draft is None or last_name(node) == "add_tool"):
                return helped
        return [draft] if draft else []

    def _through_helper(self, call: ast.Call, scope: Scope, depth: int) -> list[Draft]:
        """What the repository's own function registers when it is given these arguments."""
        if not _MAY_HELP.search(last_name(call)) or not (call.args or call.keywords):
            return []
        helper, given = self._values.callee(call, scope)
        if not is_function(helper) or not self._may_register(helper.node):
            return []
        keywords = self._values.keywords(call, scope)
        told = (*given, *keywords.values())
        if not any(is_text(each) or is_function(each) or type(each) is list for each in told):
            return []
        inner = self._values.entered(helper, given, keywords)
        alone = self._walk(helper.node.body, self._values.inside(helper), _MAX_HELPERS)
        fixed = {draft.name for _, draft in alone if is_text(draft.name)}
        found = (draft for _, draft in self._walk(helper.node.body, inner, depth + 1))
        if drafts := [each for each in found if is_text(each.name) and each.name not in fixed]:
            self._explained.add(helper.node)
        return drafts

    def _may_register(self, function: Function) -> bool:
        if function not in self._registering:
            calls = (each for each in ast.walk(function) if isinstance(each, ast.Call))
            is_short = (function.end_lineno or 0) - function.lineno < _LONGEST_HELPER
            self._registering[function] = is_short and any(
                is_registration(each) or _is_about_tools(each) for each in calls
            )
        return self._registering[function]

    def _from_list(self, statement: ast.stmt, scope: Scope) -> Iterator[tuple[int, Draft]]:
        """`TOOLS = [search, fetch]`, where a loop that cannot be followed registers them."""
        match statement:
            case (
                ast.Assign([target], ast.List(items) | ast.Tuple(items))
                | ast.AnnAssign(target, _, ast.List(items) | ast.Tuple(items))
                | ast.AugAssign(target, _, ast.List(items))
                | ast.Expr(ast.Call(ast.Attribute(target, "extend"), [ast.List(items)]))
                | ast.Expr(ast.Call(ast.Attribute(target, "append"), items))
            ) if _is_about_tools(target):
                functions = [(each.lineno, self._function(each, scope)) for each in items]
                for line, function in functions:
                    if is_function(function) and registers_in_a_loop(self._tree, scope.path):
                        draft = self._drafts.of_function(function, {"annotations": Unknown()})
                        yield line, draft._replace(is_guess=True)

    def _from_decorators(self, function: Definition, scope: Scope) -> Iterator[tuple[int, Draft]]:
        decorators = function.node.decorator_list
        direct = [each for each in decorators if self._registers(each, scope)]
        for decorator in direct:
            yield decorator.lineno, self._decorated(function, decorator, scope)
        own = (each for each in decorators if self._is_own_registration(each, scope))
        if not direct and (decorator := next(own, None)):
            # It may add to whatever it is given.
            draft = self._decorated(function, decorator, scope)
            draft = draft if last_name(decorator) == "append" else draft.doubted()
            yield decorator.lineno, draft._replace(is_guess=True)

    def _is_own_registration(self, decorator: ast.expr, scope: Scope) -> bool:
        """A decorator of the repository's that registers, or another name for the SDK's."""
        target = getattr(decorator, "func", decorator)
        is_method = last_name(target) in ("register", "add", "append")
        if not _is_about_tools(getattr(target, "value", None) if is_method else target):
            return False
        if last_name(target) == "append":
            return registers_in_a_loop(self._tree, scope.path)
        value = self._values.evaluate(target, scope)
        node = getattr(value, "node", None)
        if node is None or (isinstance(node, ast.stmt) and not is_function(value)):
            return False
        if is_function(value) and node.name in ("tool", "mcp_tool", "register_tool"):
            return True
        if any(each.arg == "description" for each in getattr(decorator, "keywords", ())):
            return is_function(value) or last_name(node) == "partial"
        return is_method or any(map(is_registration, ast.walk(node)))

    def _rounds(self, node: ast.AST, scope: Scope) -> list[tuple[ast.AST, Scope]]:
        """The body in each round of a loop that registers what a known list holds."""
        loop: ast.For | ast.comprehension
        if isinstance(node, ast.For):
            loop, body = node, list[Any](node.body)
        elif isinstance(node, ast.ListComp | ast.GeneratorExp) and len(node.generators) == 1:
            loop, body = node.generators[0], [node.elt]
        else:
            return []
        calls = (last_name(each) for each in ast.walk(node) if isinstance(each, ast.Call))
        if not any(name.lower().endswith(("tool", "from_function")) for name in calls) and not any(
            getattr(each, "value", None) in SCHEMA_KEYS for each in ast.walk(node)
        ):
            return []
        items = self._values.evaluate(loop.iter, scope)
        rounds: list[tuple[ast.AST, Scope]] = []
        for item in items[:_MAX_ROUNDS] if isinstance(items, list) else ():
            inner = self._values.round(loop.target, item, body, scope)
            rounds += ((each, inner) for each in body)
        return rounds

    def _from_expression(self, node: ast.AST, scope: Scope) -> Draft | None:
        if isinstance(node, ast.Call):
            return self._from_call(node, scope)
        return self._from_dict(node, scope) if isinstance(node, ast.Dict) else None

    def _registers(self, decorator: ast.expr, scope: Scope) -> bool:
        """`server.tool`, or the bare `tool` of an MCP package; other frameworks have one too."""
        target = decorator.func if isinstance(decorator, ast.Call) else decorator
        if last_name(target) not in ("tool", "mcp_tool"):
            return False
        if isinstance(target, ast.Attribute):
            owner = self._values.evaluate(target.value, scope)
            return not last_name(getattr(owner, "node", None)).endswith(("Agent", "Toolset"))
        return self._is_from_sdk(target, scope)

    def _is_own(self, node: ast.expr, scope: Scope) -> bool:
        value = self._values.evaluate(node, scope)
        return isinstance(value, Definition) or isinstance(
            getattr(value, "node", None), ast.Subscript
        )

    def _is_from_sdk(self, node: ast.expr, scope: Scope) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        statement = getattr(self._values.evaluate(node, scope), "node", None)
        module = getattr(statement, "module", None) or last_name(node)
        return module.partition(".")[0] in _SDKS

    def _decorated(self, function: Any, decorator: ast.expr, scope: Scope) -> Draft:
        if not isinstance(decorator, ast.Call):
            return self._drafts.of_function(function, {})
        # The agent SDK takes all three by position; the server SDKs take only the name.
        keys = ("name", "description", "input_schema")[: 3 if len(decorator.args) > 2 else 1]
        given = (self._values.evaluate(argument, scope) for argument in decorator.args)
        options = dict(zip(keys, given, strict=False)) | self._values.keywords(decorator, scope)
        return self._drafts.of_function(function, options)

    def _from_call(self, call: ast.Call, scope: Scope) -> Draft | None:
        name, first = last_name(call), call.args[0] if call.args else None
        if isinstance(call.func, ast.Call):
            if first and self._registers(call.func, scope):
                return self._decorated(self._function(first, scope), call.func, scope)
            return None
        if name in PYTHON_GENERATORS:
            return Draft(Unknown(), Unknown(), Unknown())
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        if name.endswith("Tool") and "name" in keywords:
            is_the_sdks = {"fn_metadata", "parameters"} <= keywords.keys()
            has_schema = is_the_sdks or any(key in keywords for key in SCHEMA_KEYS)
            if has_schema or (name == "Tool" and self._is_from_sdk(call.func, scope)):
                return self._drafts.of_fields(self._values.keywords(call, scope))
        is_record = re.fullmatch(r"\w*Tool(?:Def\w*|Spec\w*|Info|Config|Entry|Meta\w*)?", name)
        if is_record and "description" in keywords and self._is_own(call.func, scope):
            wrapped = {
                k: self._function(keywords[k], scope) for k in FUNCTION_KEYS if k in keywords
            }
            inner = {key: each for key, each in wrapped.items() if is_function(each)}
            return self._drafts.of_own_record(self._values.keywords(call, scope) | inner)
        owner = last_name(getattr(call.func, "value", None))
        wraps = name == "from_function" and owner.endswith("Tool")
        if (wraps or name == "add_tool" or self._registers(call, scope)) and owner:
            function = self._function(first or keywords.get("fn"), scope)
            options = self._values.keywords(call, scope)
            if is_function(function) or (
                first and "description" in options and not isinstance(function, str)
            ):
                return self._drafts.of_function(function, options)
            if name == "add_tool" and isinstance(first, ast.Name | ast.Attribute):
                return Draft(options.get("name"), Unknown(), Unknown())
        return None

    def _function(self, node: ast.expr | None, scope: Scope) -> Any:
        """In `logged(search)` it is `search`: a wrapper keeps the name and the docstring."""
        while isinstance(node, ast.Call) and node.args and last_name(node) != "from_function":
            node = node.args[0]
        if isinstance(node, ast.Call):
            return Unknown()
        value = self._values.evaluate(node, scope)
        made = getattr(value, "node", None)
        if isinstance(value, Unknown) and isinstance(made, ast.Call) and value.scope:
            return self._values.budget.spend(self._function, made, value.scope)
        return value

    def _from_dict(self, node: ast.Dict, scope: Scope) -> Draft | None:
        keys = {key.value for key in node.keys if isinstance(key, ast.Constant)}
        if "name" not in keys or keys.isdisjoint((*SCHEMA_KEYS, "parameters")):
            return None
        fields = self._values.evaluate(node, scope)
        if not isinstance(fields, dict) or not is_text(fields["name"]):
            return None
        if keys.isdisjoint(SCHEMA_KEYS):
            schema = fields["parameters"]
            if not isinstance(schema, dict) or schema.get("type") != "object":
                return None
        return self._drafts.of_fields(fields)


def _is_about_tools(node: ast.AST | None) -> bool:
    return "tool" in last_name(node).lower()
