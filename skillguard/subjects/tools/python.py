"""Tools in Python source: decorators, `add_tool`, `Tool(...)` and plain dictionaries."""

import ast
from collections.abc import Iterator
from typing import Any

from skillguard.files.tree import Tree
from skillguard.subjects.source.files import Source
from skillguard.subjects.source.python_values import Function, docstring, last_name
from skillguard.subjects.source.values import Definition, Generated, Scope, Unknown, is_text, member
from skillguard.subjects.tools.draft import Draft
from skillguard.subjects.tools.model import UNKNOWN, Location, ServerInstructions, Tool
from skillguard.subjects.tools.python_schemas import PythonSchemas

_SCHEMA_KEYS = ("inputSchema", "input_schema")
_OUTPUT_KEYS = ("outputSchema", "output_schema")
_MAX_ROUNDS = 500
_SDKS = ("mcp", "fastmcp", "claude_agent_sdk")


class PythonTools:
    def __init__(self, tree: Tree) -> None:
        self._schemas = PythonSchemas(tree)
        self._values = self._schemas.values

    def read(self, source: Source) -> list[Tool]:
        """Raises BadFile for bad syntax."""
        root = source.python
        scope = self._values.module(source.path)
        assert scope is not None
        tools = [
            draft.finish("python", source.path, line) for line, draft in self._walk(root, scope)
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

    def _walk(self, root: ast.AST, module: Scope) -> Iterator[tuple[int, Draft]]:
        pending = [(root, module)]
        while pending:
            node, scope = pending.pop()
            if isinstance(node, Function | ast.ClassDef):
                definition = Definition(node, scope)
                if isinstance(node, Function):
                    yield from self._from_decorators(definition, scope)
                inner = self._values.inside(definition)
                pending += [(child, inner) for child in reversed(node.body)]
            elif isinstance(node, ast.For) and (rounds := self._rounds(node, scope)):
                pending += [(child, each) for each in reversed(rounds) for child in node.body]
            elif isinstance(node, ast.expr) and (draft := self._from_expression(node, scope)):
                yield node.lineno, draft
            else:
                pending += [(child, scope) for child in reversed([*ast.iter_child_nodes(node)])]

    def _from_decorators(self, function: Definition, scope: Scope) -> Iterator[tuple[int, Draft]]:
        decorators = function.node.decorator_list
        direct = [each for each in decorators if self._registers(each, scope)]
        for decorator in direct:
            yield decorator.lineno, self._decorated(function, decorator, scope)
        own = (each for each in decorators if self._is_own_registration(each, scope))
        if not direct and (decorator := next(own, None)):
            # It may add to whatever it is given.
            yield decorator.lineno, self._decorated(function, decorator, scope).doubted()

    def _is_own_registration(self, decorator: ast.expr, scope: Scope) -> bool:
        """A decorator of the repository's that registers, or another name for the SDK's."""
        if "tool" not in last_name(decorator).lower():
            return False
        value = self._values.evaluate(getattr(decorator, "func", decorator), scope)
        node = getattr(value, "node", None)
        if node is None or (isinstance(node, ast.stmt) and not _is_function(value)):
            return False
        if _is_function(value) and node.name in ("tool", "mcp_tool", "register_tool"):
            return True
        inner = (each for each in ast.walk(node) if isinstance(each, ast.Attribute))
        return any(each.attr in ("tool", "add_tool") for each in inner)

    def _rounds(self, loop: ast.For, scope: Scope) -> list[Scope]:
        """The names in each round of a loop that registers what a known list holds."""
        calls = (last_name(each) for each in ast.walk(loop) if isinstance(each, ast.Call))
        if not any(name.lower().endswith("tool") for name in calls):
            return []
        is_items = last_name(loop.iter) == "items" and isinstance(loop.iter, ast.Call)
        source = getattr(getattr(loop.iter, "func", None), "value", None) if is_items else loop.iter
        items = self._values.evaluate(source, scope)
        items = list(map(list, items.items())) if is_items and isinstance(items, dict) else items
        targets = getattr(loop.target, "elts", None)
        rounds = []
        for item in items[:_MAX_ROUNDS] if isinstance(items, list) else ():
            rounds.append(inner := Scope(scope.path, scope))
            values = [item] if targets is None else item if isinstance(item, list) else []
            for target, value in zip(targets or [loop.target], values, strict=False):
                inner.set(last_name(target), value)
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

    def _is_from_sdk(self, node: ast.expr, scope: Scope) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        statement = getattr(self._values.evaluate(node, scope), "node", None)
        module = getattr(statement, "module", None) or last_name(node)
        return module.partition(".")[0] in _SDKS

    def _decorated(self, function: Any, decorator: ast.expr, scope: Scope) -> Draft:
        if not isinstance(decorator, ast.Call):
            return self._from_function(function, {})
        # The agent SDK takes all three by position; the server SDKs take only the name.
        keys = ("name", "description", "input_schema")[: 3 if len(decorator.args) > 2 else 1]
        given = (self._values.evaluate(argument, scope) for argument in decorator.args)
        options = dict(zip(keys, given, strict=False)) | self._values.keywords(decorator, scope)
        return self._from_function(function, options)

    def _from_call(self, call: ast.Call, scope: Scope) -> Draft | None:
        name, first = last_name(call), call.args[0] if call.args else None
        if isinstance(call.func, ast.Call):
            if first and self._registers(call.func, scope):
                return self._decorated(self._function(first, scope), call.func, scope)
            return None
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        if name.endswith("Tool") and "name" in keywords:
            has_schema = any(key in keywords for key in _SCHEMA_KEYS)
            if has_schema or (name == "Tool" and self._is_from_sdk(call.func, scope)):
                return _from_fields(self._values.keywords(call, scope))
        owner = last_name(getattr(call.func, "value", None))
        wraps = name == "from_function" and owner.endswith("Tool")
        if (wraps or name == "add_tool" or self._registers(call, scope)) and owner:
            function = self._function(first or keywords.get("fn"), scope)
            options = self._values.keywords(call, scope)
            if _is_function(function) or (
                first and "description" in options and not isinstance(function, str)
            ):
                return self._from_function(function, options)
            if name == "add_tool" and isinstance(first, ast.Name | ast.Attribute):
                return Draft(options.get("name"), Unknown(), Unknown())
        return None

    def _function(self, node: ast.expr | None, scope: Scope) -> Any:
        """In `logged(search)` it is `search`: a wrapper keeps the name and the docstring."""
        while isinstance(node, ast.Call) and node.args and last_name(node) != "from_function":
            node = node.args[0]
        return Unknown() if isinstance(node, ast.Call) else self._values.evaluate(node, scope)

    def _from_dict(self, node: ast.Dict, scope: Scope) -> Draft | None:
        keys = {key.value for key in node.keys if isinstance(key, ast.Constant)}
        if "name" not in keys or keys.isdisjoint((*_SCHEMA_KEYS, "parameters")):
            return None
        fields = self._values.evaluate(node, scope)
        if not isinstance(fields, dict) or not is_text(fields["name"]):
            return None
        if keys.isdisjoint(_SCHEMA_KEYS):
            schema = fields["parameters"]
            if not isinstance(schema, dict) or schema.get("type") != "object":
                return None
        return _from_fields(fields)

    def _from_function(self, function: Any, options: dict[Any, Any]) -> Draft:
        if not _is_function(function):
            name, description = options.get("name"), options.get("description", Unknown())
            return Draft(name, description, Unknown(), Unknown(), member(options, "annotations"))
        node = function.node
        description = member(options, "description") or docstring(node)
        if description is None and len(node.decorator_list) > 1:
            description = Unknown()  # Another decorator may well write the docstring.
        output = next((options[key] for key in _OUTPUT_KEYS if key in options), False)
        if output is False and options.get("structured_output") is not False:
            output = Generated(self._schemas.of_result(function) or {})
        return Draft(
            options.get("name") or node.name,
            description,
            self._given_schema(options.get("input_schema"))
            or Generated(self._schemas.of_arguments(function)),
            output or None,
            member(options, "annotations"),
            Location(function.scope.path, node.lineno, node.end_lineno or node.lineno),
        )

    def _given_schema(self, value: Any) -> Any:
        if isinstance(value, Definition):
            return Generated(self._schemas.of_class(value))
        if isinstance(value, dict) and "properties" not in value:
            fields = {name: {UNKNOWN: True} for name in value}
            return Generated(type="object", properties=fields, required=list(fields))
        return value


def _is_function(value: object) -> bool:
    return isinstance(value, Definition) and isinstance(value.node, Function)


def _from_fields(fields: dict[Any, Any]) -> Draft:
    return Draft(
        member(fields, "name"),
        member(fields, "description"),
        member(fields, *_SCHEMA_KEYS, "parameters"),
        member(fields, *_OUTPUT_KEYS),
        member(fields, "annotations"),
    )
