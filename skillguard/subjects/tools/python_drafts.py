"""From Python functions, records and classes to drafts of tools."""

import ast
import re
from typing import Any

from skillguard.subjects.source.python_values import Function, Instance, docstring, last_name
from skillguard.subjects.source.values import Definition, Generated, Unknown, is_text, member
from skillguard.subjects.tools.draft import Draft
from skillguard.subjects.tools.model import UNKNOWN, Location
from skillguard.subjects.tools.python_schemas import PythonSchemas

SCHEMA_KEYS = ("inputSchema", "input_schema")
OWN_SCHEMA_KEYS = (
    *("parameters", "schema", "args_schema", "input_model", "params_model", "args_model"),
    *("request_model", "params", "arguments"),
)
FUNCTION_KEYS = ("fn", "func", "function", "handler", "callback")
_OUTPUT_KEYS = ("outputSchema", "output_schema")
_HANDLERS = ("execute", "run", "handle", "call", "__call__", "run_tool", "apply")


class PythonDrafts:
    def __init__(self, schemas: PythonSchemas) -> None:
        self._schemas = schemas
        self._values = schemas.values

    def of_function(self, function: Any, options: dict[Any, Any]) -> Draft:
        if not is_function(function):
            name, description = options.get("name"), options.get("description", Unknown())
            return Draft(name, description, Unknown(), Unknown(), member(options, "annotations"))
        node = function.node
        description = member(options, "description") or docstring(node)
        if description is None and len(node.decorator_list) > 1:
            description = Unknown()  # Another decorator may well write the docstring.
        output = next((options[key] for key in _OUTPUT_KEYS if key in options), False)
        if output is False and options.get("structured_output") is not False:
            output = Generated(self._schemas.of_result(function) or {})
        given = next((options[key] for key in SCHEMA_KEYS if key in options), None)
        return Draft(
            options.get("name") or node.name,
            description,
            self._given_schema(given) or self._signature(function, options.get("exclude_args")),
            output or None,
            _hints(options),
            _location(function),
        )

    def of_fields(self, fields: dict[Any, Any]) -> Draft:
        return Draft(
            member(fields, "name"),
            member(fields, "description"),
            member(fields, *SCHEMA_KEYS, "parameters"),
            member(fields, *_OUTPUT_KEYS),
            member(fields, "annotations"),
        )

    def of_own_record(self, fields: dict[Any, Any]) -> Draft | None:
        """A record of the author's, such as `ToolSpec(...)`. More may be added on its way."""
        function = next(filter(is_function, map(fields.get, FUNCTION_KEYS)), None)
        key = next((key for key in (*SCHEMA_KEYS, *OWN_SCHEMA_KEYS) if key in fields), None)
        if key is None:
            return self.of_function(function, fields).doubted() if function else None
        if not is_text(name := fields.get("name", "")) or not re.fullmatch(r"[\w.-]+", name):
            return None
        schema = self._own_schema(fields[key])
        hints = fields.get("annotations", Unknown())
        return Draft(name, fields["description"], schema, Unknown(), hints, _location(function))

    def of_class(self, kind: Definition) -> Draft | None:
        """A class of the author's, with a name and a description as attributes or methods."""
        family = (kind.node.name, *(ast.unparse(base) for base in kind.node.bases))
        if not any(re.search("Tool(?![a-z])", name) for name in family):
            return None
        this = Instance(kind)

        def told(*keys: str) -> Any:
            for key in keys:
                for spelling in (key, f"get_{key}", f"tool_{key}", key.upper()):
                    value = self._values.attribute(this, spelling)
                    value = self._values.result(value, [this], {}) if is_function(value) else value
                    if not isinstance(value, Unknown | None):
                        return value
            return Unknown()

        name = told("name")
        if not is_text(name) or not re.fullmatch(r"[\w.-]+", name):
            return None
        if not isinstance(description := told("description"), str):
            return None
        schema = self._own_schema(told(*SCHEMA_KEYS, *OWN_SCHEMA_KEYS))
        methods = (self._values.attribute(this, each) for each in _HANDLERS)
        handler = _location(next(filter(is_function, methods), None))
        return Draft(name, description, schema, Unknown(), Unknown(), handler)

    def _own_schema(self, value: Any) -> Any:
        if isinstance(value, Definition):
            return Generated(self._schemas.of_class(value))
        is_schema = isinstance(value, dict) and value.get("type") == "object"
        return value if is_schema else Unknown()

    def _signature(self, function: Definition, hidden: object) -> Generated:
        left_out = hidden if isinstance(hidden, list) else ()
        return Generated(self._schemas.of_arguments(function, left_out))

    def _given_schema(self, value: Any) -> Any:
        if isinstance(value, Definition):
            return Generated(self._schemas.of_class(value))
        if isinstance(value, dict) and "properties" not in value and value.get("type") != "object":
            fields = {name: {UNKNOWN: True} for name in value}
            return Generated(type="object", properties=fields, required=list(fields))
        return value


def is_function(value: object) -> bool:
    return isinstance(value, Definition) and isinstance(value.node, Function)


def is_registration(node: ast.AST) -> bool:
    """Whether it names one of the SDKs' ways to make or add a tool."""
    names = ("tool", "add_tool", "from_function", "Tool", "FunctionTool")
    is_call = isinstance(node, ast.Call) and last_name(node) in names
    return is_call or (isinstance(node, ast.Attribute) and node.attr in names[:2])


def _hints(options: dict[Any, Any]) -> Any:
    """An author's own decorator may take each hint by itself."""
    given = {re.sub("_|hint$", "", str(key).lower()): value for key, value in options.items()}
    hints = {
        f"{h}Hint": given[h.lower()] for h in ("readOnly", "destructive") if h.lower() in given
    }
    return hints or member(options, "annotations")


def _location(function: Any) -> Location | None:
    if function is None:
        return None
    node = function.node
    return Location(function.scope.path, node.lineno, node.end_lineno or node.lineno)
