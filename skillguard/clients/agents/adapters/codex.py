"""Codex."""

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from skillguard.clients.agents.adapter import (
    Adapter,
    Launch,
    Listed,
    Meter,
    Record,
    Route,
    only,
    table,
    total,
    users_folder,
    users_settings,
    variable,
)
from skillguard.clients.agents.job import Job, Offer
from skillguard.clients.agents.place import Place, put

_KEY = "CODEX_ROUTE_KEY"
_ENTRY = re.compile(r"^- (.+?): (.*)\(file: (.+)\)$", re.MULTILINE)
_TOOL_ITEMS = ("command_execution", "file_change", "mcp_tool_call", "web_search")


class Codex(Adapter):
    skills_folder = ".agents/skills"
    other_skills_folders = (".codex/skills",)
    hidden_by = ("allow_implicit_invocation",)
    own_variables = ("CODEX_", "OPENAI_")
    login_remedy = "Run `codex login`, or set OPENAI_API_KEY."
    sessions = ".codex/sessions/*/*/*/rollout-*.jsonl"
    plugin_formats = ("codex",)
    borrowed_plugin_formats = ("claude-code",)

    def route(self, job: Job) -> Route | None:
        if job.base_url:
            return Route(job.base_url, variable("OPENAI_API_KEY", "CODEX_API_KEY"))
        if _users_provider():
            return None
        stored = users_settings(_folder() / "auth.json")
        if stored.get("tokens") and not variable("CODEX_API_KEY"):
            return None
        key = (
            variable("CODEX_API_KEY") or stored.get("OPENAI_API_KEY") or variable("OPENAI_API_KEY")
        )
        url = _users_config().get("openai_base_url") or variable("OPENAI_BASE_URL")
        return Route(url or "https://api.openai.com/v1", key) if key else None

    def login_files(self) -> Mapping[str, Path]:
        return {".codex/auth.json": _folder() / "auth.json"}

    def launch(self, place: Place, job: Job, route: Route | None) -> Launch:
        config: dict[str, Any] = {
            "approval_policy": "never",
            "check_for_update_on_startup": False,
            "analytics": {"enabled": False},
            # These would bring the MCP servers of the user's account.
            "features": {"apps": False, "remote_plugin": False},
        }
        environment = {}
        provider = _users_provider()
        if route:
            provider = {"name": "route", "base_url": route.url, "env_key": _KEY}
            provider |= {"wire_api": "responses", "request_max_retries": 2, "stream_max_retries": 2}
            environment[_KEY] = route.key
        elif provider:
            names = [provider.get("env_key"), *table(provider.get("env_http_headers")).values()]
            environment = {name: variable(name) for name in names if name}
        if not job.base_url:
            config |= only(_users_config(), "model", "model_reasoning_effort")
        if provider:
            config |= {"model_provider": "route", "model_providers": {"route": provider}}
            config["shell_environment_policy"] = {"exclude": list(environment)}
        put(place.home, {".codex/config.toml": _as_toml(config).encode()})
        # Inside our sandbox, its own would drop the commands that it refuses from the record.
        modes = {"sandbox": "danger-full-access", "unconfined": "danger-full-access"}
        arguments = ["exec", "--json", "--skip-git-repo-check"]
        arguments += ["--sandbox", modes.get(job.access, "read-only")]
        if job.access == "none":
            arguments += ["--disable", "shell_tool"]
        return Launch([*arguments, *(["--model", job.model] if job.model else [])], environment)

    def install(self, place: Place, offer: Offer) -> list[list[str]]:
        if not offer.is_plugin:
            return super().install(place, offer)
        # It takes plugins from marketplaces only, so each gets one of its own.
        entry = {"name": offer.name, "source": {"source": "local", "path": "./plugin"}}
        listing = json.dumps({"name": offer.name, "plugins": [entry]}).encode()
        files = {f"plugin/{path}": data for path, data in offer.files.items()}
        files[".agents/plugins/marketplace.json"] = listing
        super().install(place, offer._replace(files=files))
        return [
            ["plugin", "marketplace", "add", str(place.plugins / offer.name)],
            ["plugin", "add", f"{offer.name}@{offer.name}"],
        ]

    def listing(self, request: str, stream: Sequence[Record]) -> list[Listed]:
        roots = dict(re.findall(r"^- `(\w+)` = `(.+)`$", request, re.MULTILINE))
        listed = []
        for name, description, file in _ENTRY.findall(request.partition("# Available skills")[2]):
            alias, slash, rest = file.partition("/")
            listed.append(Listed(name, description.strip(), roots.get(alias, alias) + slash + rest))
        return listed

    def ran_out_of_room(self, stream: Sequence[Record]) -> bool:
        notices = (str(table(record.get("item")).get("message")) for record in stream)
        return any("not included in the model-visible skills list" in text for text in notices)

    def install_plugin(self, name: str, folder: Path) -> list[str]:
        return ["plugin", "add", name]

    def read(self, record: Record, meter: Meter) -> None:
        kind = record.get("type")
        if kind == "turn.started":
            meter.turns += 1
        elif kind == "item.completed":
            meter.turns += table(record.get("item")).get("type") in _TOOL_ITEMS
        elif kind == "turn.completed":
            meter.ended = True
            usage = record.get("usage")
            meter.add_tokens(total(usage, "input_tokens"), total(usage, "output_tokens"))
        elif kind == "turn.failed":
            meter.ended = True
            meter.error = str(table(record.get("error")).get("message") or "the turn failed")
            meter.cut_off = "Incomplete response" in meter.error

    def read_session(self, record: Record, meter: Meter) -> None:
        payload = table(record.get("payload"))
        if record.get("type") == "turn_context":
            meter.model = str(payload.get("model") or meter.model)
        elif usage := table(payload.get("info")).get("total_token_usage"):
            meter.input_tokens = total(usage, "input_tokens")
            meter.output_tokens = total(usage, "output_tokens")


def _folder() -> Path:
    return users_folder("CODEX_HOME", ".codex")


def _users_config() -> dict[str, Any]:
    try:
        return tomllib.loads((_folder() / "config.toml").read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return {}


def _users_provider() -> dict[str, Any]:
    config = _users_config()
    return table(table(config.get("model_providers")).get(str(config.get("model_provider"))))


def _as_toml(config: Record) -> str:
    """With a header for each table, so that Codex can add to the file."""

    def pairs(values: Record) -> list[str]:
        return [f"{json.dumps(key)} = {inline(value)}" for key, value in values.items()]

    def inline(value: object) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(pairs(value)) + "}"
        return json.dumps(value, ensure_ascii=False)

    tables = {name: value for name, value in config.items() if isinstance(value, dict)}
    lines = pairs({key: value for key, value in config.items() if key not in tables})
    for name, values in tables.items():
        lines += [f"[{name}]", *pairs(values)]
    return "\n".join([*lines, ""])


ADAPTER = Codex()
