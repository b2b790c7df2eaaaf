"""opencode."""

import json
import os
import re
import shutil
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
    tagged_skills,
    total,
    users_folder,
    users_settings,
    variable,
)
from skillguard.clients.agents.job import Access, Fault, Job
from skillguard.clients.agents.place import Place

_PERMISSIONS: Mapping[Access, Record] = {
    "none": {"*": "deny"},
    "skills": {"*": "deny", "skill": "allow"},
    "sandbox": {"*": "allow", "question": "deny"},
    "unconfined": {"*": "allow", "question": "deny"},
}
_SWITCHED_OFF = ("AUTOUPDATE", "LSP_DOWNLOAD", "SHARE")
_SWITCHED_OFF_WITH_A_ROUTE = ("MODELS_FETCH", "DEFAULT_PLUGINS")


class Opencode(Adapter):
    skills_folder = ".agents/skills"
    other_skills_folders = (".opencode/skills", ".opencode/skill", ".claude/skills")
    own_variables = ("OPENCODE",)
    login_variables = ("AWS_", "AZURE_", "GOOGLE_")
    login_remedy = "Run `opencode auth login`, and give --model PROVIDER/MODEL."
    reports_cost = True

    def route(self, job: Job) -> Route | None:
        return Route(job.base_url, variable("OPENAI_API_KEY")) if job.base_url else None

    def login_files(self) -> Mapping[str, Path]:
        data = users_folder("XDG_DATA_HOME", ".local/share")
        return {".local/share/opencode/auth.json": data / "opencode/auth.json"}

    def launch(self, place: Place, job: Job, route: Route | None) -> Launch:
        switched_off = _SWITCHED_OFF + (_SWITCHED_OFF_WITH_A_ROUTE if route else ())
        environment = {f"OPENCODE_DISABLE_{name}": "1" for name in switched_off}
        if route:
            model = job.model or "default"
            provider = {
                "npm": "@ai-sdk/openai-compatible",
                "models": {model: {}},
                "options": {"baseURL": route.url, "apiKey": route.key},
            }
            config: dict[str, Any] = {"model": f"route/{model}", "provider": {"route": provider}}
            config["enabled_providers"] = ["route"]
        else:
            config = _users_providers() | ({"model": job.model} if job.model else {})
            named = re.findall(r"\{env:(\w+)\}", json.dumps(config))
            keys = [name for name in os.environ if name.endswith("_API_KEY")]
            environment |= {name: variable(name) for name in (*named, *keys)}
        config |= {"autoupdate": False, "share": "disabled", "snapshot": False}
        config["permission"] = _PERMISSIONS[job.access]
        environment["OPENCODE_CONFIG_CONTENT"] = json.dumps(config)
        # It would download ripgrep again for each new home.
        tools = users_folder("XDG_CACHE_HOME", ".cache") / "opencode/bin"
        if tools.is_dir():
            copy = place.home / ".cache/opencode/bin"
            shutil.copytree(tools, copy, ignore=lambda _, names: set(names) - {"rg", "rg.exe"})
        # With a title, it does not ask a model for one.
        return Launch(["run", "--format", "json", "--pure", "--title", "run"], environment)

    def listing(self, request: str, stream: Sequence[Record]) -> list[Listed]:
        return tagged_skills(request)

    def read(self, record: Record, meter: Meter) -> None:
        kind, part = record.get("type"), table(record.get("part"))
        if kind == "step_start":
            meter.turns += 1
        elif kind == "step_finish":
            tokens = table(part.get("tokens"))
            sent = total(tokens, "input") + total(tokens.get("cache"), "read", "write")
            meter.add_tokens(sent, total(tokens, "output", "reasoning"))
            # A model whose price it does not know costs 0.
            if cost := part.get("cost"):
                meter.dollars = (meter.dollars or 0) + cost
            meter.ended = part.get("reason") != "tool-calls"
            meter.cut_off = part.get("reason") in ("length", "content-filter")
        elif problem := str(table(part.get("state")).get("error", "")):
            if "rejected permission" in problem:
                meter.refused.append(str(part.get("tool")))
            elif problem == "ripgrep execution failed" and part.get("tool") == "skill":
                cause = "opencode cannot load a skill without ripgrep, and could not fetch it"
                meter.fault = Fault("client", cause, "Install ripgrep, so that `rg` is on PATH.")
        elif kind == "error":
            error = table(record.get("error"))
            details = only(table(error.get("data")), "statusCode", "message").values()
            meter.error = " ".join(map(str, details)) or str(error.get("name"))


def _users_providers() -> dict[str, Any]:
    folder = users_folder("XDG_CONFIG_HOME", ".config") / "opencode"
    paths = [folder / name for name in ("config.json", "opencode.json", "opencode.jsonc")]
    found: dict[str, Any] = {}
    for path in (*paths, Path(variable("OPENCODE_CONFIG"))):
        found |= only(users_settings(path), "provider", "model", "enabled_providers")
    return found


ADAPTER = Opencode()
