"""GitHub Copilot CLI."""

import html
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from skillguard.clients.agents.adapter import (
    Adapter,
    Launch,
    Listed,
    Meter,
    Record,
    Route,
    enable_in_settings,
    plugin_flags,
    table,
    tagged_skills,
    total,
    users_folder,
    users_settings,
    variable,
    write_settings,
)
from skillguard.clients.agents.job import Access, Job
from skillguard.clients.agents.place import Place

_TOKENS = ("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN")
_SKILLS_LOADED = "session.skills_loaded"
_MODEL_ELSEWHERE = "gpt-4.1"  # It does not start on another endpoint without one.
_PERMISSIONS: Mapping[Access, list[str]] = {
    "none": ["--available-tools=none"],
    "skills": ["--available-tools=skill"],
    "sandbox": ["--allow-all"],
    "unconfined": ["--allow-all"],
}


class Copilot(Adapter):
    skills_folder = ".agents/skills"
    other_skills_folders = (".github/skills", ".claude/skills")
    hidden_by = ("disable-model-invocation",)
    explains_skills = ("skill", "list")
    own_variables = ("COPILOT_", *_TOKENS)
    login_variables = (*_TOKENS, "GH_HOST", "COPILOT_GH_HOST", "COPILOT_PROVIDER_", "COPILOT_MODEL")
    login_remedy = "Run `copilot login`, or set COPILOT_GITHUB_TOKEN."
    sessions = ".copilot/session-state/*/events.jsonl"
    plugin_formats = ("portable", "claude-code")

    def route(self, job: Job) -> Route | None:
        if not job.base_url:
            return None
        return Route(job.base_url, variable("OPENAI_API_KEY", "COPILOT_PROVIDER_API_KEY"))

    def login_files(self) -> Mapping[str, Path]:
        keychains = {"Library/Keychains": Path.home() / "Library/Keychains"}
        return keychains if sys.platform == "darwin" else {}

    def launch(self, place: Place, job: Job, route: Route | None) -> Launch:
        environment = {"COPILOT_AUTO_UPDATE": "false"}
        if route:
            environment |= {
                "COPILOT_OFFLINE": "true",
                "COPILOT_MODEL": job.model or _MODEL_ELSEWHERE,
                "COPILOT_PROVIDER_BASE_URL": route.url,
                "COPILOT_PROVIDER_API_KEY": route.key,
            }
        else:
            stored = users_settings(users_folder("COPILOT_HOME", ".copilot") / "config.json")
            login = {
                k: v for k, v in stored.items() if "logged" in k.lower() or "token" in k.lower()
            }
            write_settings(place, ".copilot/config.json", login)
        arguments = ["--output-format", "json", "--no-ask-user", "--disable-builtin-mcps"]
        arguments += ["--disable-client-telemetry", f"--secret-env-vars={','.join(_TOKENS)}"]
        arguments += [*_PERMISSIONS[job.access], *(["--model", job.model] if job.model else [])]
        return Launch([*arguments, *plugin_flags(place, job)], environment)

    def listing(self, request: str, stream: Sequence[Record]) -> list[Listed]:
        shown = {
            html.unescape(one.name): html.unescape(one.description)
            for one in tagged_skills(request)
        }
        if rest := re.search(
            r"^Additional skills available \(invoke by name\): (.+)", request, re.M
        ):
            shown |= dict.fromkeys(rest[1].split(", "), "")
        events = (table(one.get("data")) for one in stream if one.get("type") == _SKILLS_LOADED)
        loaded = [table(skill) for data in events for skill in data.get("skills", ())]
        # A plugin's skill has the plugin's name in front only where it would be ambiguous.
        files = {one.get(key): one.get("path") for key in ("name", "commandName") for one in loaded}
        return [Listed(name, text, files.get(name) or "") for name, text in shown.items()]

    def enable_plugins(self, place: Place, plugins: Mapping[str, Path]) -> bool:
        return enable_in_settings(place, ".copilot/settings.json", plugins)

    def read(self, record: Record, meter: Meter) -> None:
        kind, data = record.get("type"), table(record.get("data"))
        if kind == "assistant.turn_start" and not record.get("agentId"):
            meter.turns += 1
        elif kind == "assistant.message":
            meter.model = str(data.get("model") or meter.model)
        elif kind == "tool.execution_complete" and table(data.get("error")).get("code") == "denied":
            meter.refused.append(str(data.get("toolName") or "a tool"))
        elif kind == "session.error":
            meter.error = str(data.get("message") or "the session failed")
        elif kind == "result":
            meter.ended = True

    def read_session(self, record: Record, meter: Meter) -> None:
        if record.get("type") == "session.usage_record":
            usage = table(record.get("data")).get("usage")
            meter.add_tokens(total(usage, "inputTokens"), total(usage, "outputTokens"))


ADAPTER = Copilot()
