"""Gemini CLI."""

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
    table,
    tagged_skills,
    total,
    users_folder,
    users_settings,
    variable,
    write_settings,
)
from skillguard.clients.agents.job import Job, Offer, files_in
from skillguard.clients.agents.place import Place, put

_EXTENSIONS = ".gemini/extensions"
_BY_KEY = "gemini-api-key"
# Without a model it asks a routing model of Google's first, which another endpoint lacks.
_MODEL_ELSEWHERE = "gemini-2.5-pro"
_LOGIN_FILES = ("oauth_creds.json", "google_accounts.json", "gemini-credentials.json", ".env")


class Gemini(Adapter):
    skills_folder = ".agents/skills"
    other_skills_folders = (".gemini/skills",)
    own_variables = ("GEMINI_", "GOOGLE_")
    login_variables = ("GOOGLE_",)
    login_remedy = "Run `gemini` and log in, or set GEMINI_API_KEY."
    sessions = ".gemini/tmp/*/chats/*.jsonl"
    plugin_formats = ("gemini",)
    caps_turns = True

    def route(self, job: Job) -> Route | None:
        key = variable("GEMINI_API_KEY")
        if job.base_url:
            return Route(job.base_url, key)
        url = variable("GOOGLE_GEMINI_BASE_URL") or "https://generativelanguage.googleapis.com"
        return (
            Route(url, key)
            if key and _users_login().get("selectedType") in (None, _BY_KEY)
            else None
        )

    def login_files(self) -> Mapping[str, Path]:
        files = {f".gemini/{name}": _folder() / name for name in _LOGIN_FILES}
        if _users_login().get("selectedType") == "vertex-ai":
            files[".config/gcloud"] = Path.home() / ".config/gcloud"
        return files

    def launch(self, place: Place, job: Job, route: Route | None) -> Launch:
        settings: dict[str, Any] = {
            "security": {"auth": {"selectedType": _BY_KEY} if route else _users_login()},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "model": {"maxSessionTurns": job.limits.turns},
        }
        environment = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_CLI_NO_RELAUNCH": "true"}
        if route:
            environment |= {"GOOGLE_GEMINI_BASE_URL": route.url, "GEMINI_API_KEY": route.key}
        arguments = ["--output-format", "stream-json"]
        if job.access in ("none", "skills"):
            tools = ["activate_skill"] if job.access == "skills" else []
            settings |= {"tools": {"core": tools, "allowed": tools}}
            settings |= {"hooksConfig": {"enabled": False}}
        else:
            arguments += ["--approval-mode", "yolo"]
        if model := job.model or (_MODEL_ELSEWHERE if job.base_url else ""):
            arguments += ["--model", model]
        write_settings(place, ".gemini/settings.json", settings)
        return Launch([*arguments, "--allowed-mcp-server-names", "none"], environment)

    def install(self, place: Place, offer: Offer) -> list[list[str]]:
        if not offer.is_plugin:
            return super().install(place, offer)
        put(place.home, files_in(_EXTENSIONS, [offer]))
        return []

    def listing(self, request: str, stream: Sequence[Record]) -> list[Listed]:
        return tagged_skills(request)

    def add_marketplace(self, folder: Path) -> None:
        return None

    def enable_plugins(self, place: Place, plugins: Mapping[str, Path]) -> bool:
        for name, folder in plugins.items():
            shutil.copytree(folder, place.home / _EXTENSIONS / name.partition("@")[0])
        return True

    def install_plugin(self, name: str, folder: Path) -> list[str]:
        return ["extensions", "validate", str(folder)]

    def read(self, record: Record, meter: Meter) -> None:
        kind = record.get("type")
        if kind == "init":
            meter.model = str(record.get("model") or "")
        elif kind == "tool_use" or record.get("role") == "assistant":
            meter.turns += meter.last_seen != "model"
            meter.last_seen = "model"
        elif kind == "tool_result":
            meter.last_seen = "tool"
        elif kind == "result":
            meter.ended = True
            stats, error = record.get("stats"), table(record.get("error"))
            meter.add_tokens(total(stats, "input_tokens"), total(stats, "output_tokens"))
            if "TurnLimit" in str(error.get("type")):
                meter.stopped_by = "turns"
            elif record.get("status") == "error":
                meter.error = str(error.get("message") or "the run failed")


def _folder() -> Path:
    return users_folder("GEMINI_CLI_HOME", "") / ".gemini"


def _users_login() -> dict[str, Any]:
    return table(table(users_settings(_folder() / "settings.json").get("security")).get("auth"))


ADAPTER = Gemini()
