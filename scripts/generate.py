"""Writes the files that are generated from the source. With --check, only says which are stale."""

import json
import sys
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from skillguard.model.finding import SEVERITIES
from skillguard.model.report import Report
from skillguard.model.settings import HouseRule, Level
from skillguard.model.skill import Profile
from skillguard.pipeline.registry import all_rules
from skillguard.read import baseline, settings_parser
from skillguard.report.reference import rule_reference
from skillguard.storage import stable_json, write_atomically

PROJECT = Path(__file__).resolve().parent.parent
DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
Schema = dict[str, Any]


def generated_files() -> dict[str, str]:
    return {
        "docs/rules.md": rule_reference(all_rules().values()),
        "docs/settings.md": settings_reference(),
        "docs/schemas/settings.schema.json": stable_json(settings_schema()),
        "docs/schemas/baseline.schema.json": stable_json(baseline_schema()),
        "skillguard/model/report.schema.json": stable_json(DIALECT | msgspec.json.schema(Report)),
    }


def schema_of(hint: Any) -> Schema:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        option = arguments[1]
        bounds = {"minimum": option.minimum, "maximum": option.maximum}
        given = {key: value for key, value in bounds.items() if value is not None}
        return {"description": option.doc, **schema_of(arguments[0]), **given}
    if origin in (Union, UnionType):
        return schema_of(arguments[0])
    if origin is Literal:
        return {"enum": list(arguments)}
    return msgspec.json.schema(hint)


def closed(properties: Schema, *required: str) -> Schema:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | ({"required": list(required)} if required else {})


def table_schema(kind: Any, *required: str) -> Schema:
    hints = kind.__annotations__.items()
    return closed({name.replace("_", "-"): schema_of(hint) for name, hint in hints}, *required)


def settings_schema() -> Schema:
    names, texts = settings_parser.table_names(), schema_of(list[str])
    layer = {
        "profile": schema_of(Profile),
        "rules": {"type": "object", "additionalProperties": schema_of(Level)},
        **{name: {"$ref": f"#/$defs/{name}"} for name in names},
    }
    top = {
        "version": {"const": settings_parser.FORMAT_VERSION},
        "exclude": texts,
        "select": texts,
        "baseline": schema_of(str),
        "house-rules": {
            "type": "array",
            "items": table_schema(HouseRule, "id", "pattern", "message"),
        },
        "overrides": {"type": "array", "items": closed({"paths": texts, **layer}, "paths")},
    }
    tables = {name: table_schema(settings_parser.table_type(name)) for name in names}
    return DIALECT | {"title": "skillguard.toml"} | closed(top | layer) | {"$defs": tables}


def baseline_schema() -> Schema:
    texts = dict.fromkeys(("path", "rule", "key"), schema_of(str))
    entry = texts | {"severity": {"enum": list(SEVERITIES)}, "magnitude": schema_of(float)}
    findings = {"type": "array", "items": closed(entry, *texts, "severity")}
    top = {"version": {"const": baseline.FORMAT_VERSION}, "findings": findings}
    return DIALECT | {"title": "skillguard baseline"} | closed(top, *top)


def settings_reference() -> str:
    lines = [
        "# Settings",
        "",
        "Every table of `skillguard.toml`, generated from the source by `python scripts/generate.py`.",
        "[Configuration](configuration.md) explains the file, and how to set these for some paths only.",
    ]
    for name in settings_parser.table_names():
        kind = settings_parser.table_type(name)
        lines += ["", f"## [{name}]", "", "| Key | Default | Meaning |", "|---|---|---|"]
        for field, default in kind._field_defaults.items():
            shown = "unset" if default is None else f"`{json.dumps(default)}`"
            meaning = kind.__annotations__[field].__metadata__[0].doc.replace("|", "\\|")
            lines.append(f"| `{field.replace('_', '-')}` | {shown} | {meaning} |")
    return "\n".join(lines) + "\n"


def main() -> int:
    stale = []
    for name, text in generated_files().items():
        path = PROJECT / name
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            stale.append(name)
            if "--check" not in sys.argv:
                write_atomically(path, text)
    if stale and "--check" in sys.argv:
        sys.exit(f"Stale: {', '.join(stale)}. Run: python scripts/generate.py")
    return 0


if __name__ == "__main__":
    sys.exit(main())
