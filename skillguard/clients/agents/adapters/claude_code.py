"""Claude Code."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from skillguard.clients.agents.adapter import (
    Adapter,
    Launch,
    Listed,
    Meter,
    Record,
    Route,
    enable_in_settings,
    only,
    plugin_flags,
    table,
    total,
    users_folder,
    users_settings,
    variable,
    write_settings,
)
from skillguard.clients.agents.job import Access, Job, Limit
from skillguard.clients.agents.place import Place
from skillguard.core.problems import CannotRun

_SETTINGS = ".claude/settings.json"
_CLOUDS = ("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY")
_KEYS = ("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN")
_WORKING_TOOLS = "Skill,Bash,Read,Write,Edit,NotebookEdit,Task,Monitor,WebFetch,WebSearch"
_PERMISSIONS: Mapping[Access, list[str]] = {
    "none": ["--tools=", "--disable-slash-commands"],
    "skills": ["--tools", "Skill", "--allowedTools", "Skill"],
    "sandbox": ["--permission-mode", "bypassPermissions"],
    "unconfined": ["--permission-mode", "acceptEdits", "--allowedTools", _WORKING_TOOLS],
}
_LISTING_STARTS = "skills are available for use with the Skill tool:"
_LIMITS: Mapping[str, Limit] = {"error_max_turns": "turns", "error_max_budget_usd": "cost"}


class ClaudeCode(Adapter):
    skills_folder = ".claude/skills"
    hidden_by = ("disable-model-invocation", "paths")
    own_variables = ("CLAUDE", "ANTHROPIC_")
    login_variables = (*_CLOUDS, "CLAUDE_CODE_SKIP_", "ANTHROPIC_", "AWS_", "CLOUD_ML_", "GOOGLE_")
    login_remedy = "Run `claude` and log in, or set ANTHROPIC_API_KEY."
    sessions = ".claude/projects/*/*.jsonl"
    plugin_formats = ("claude-code",)
    reports_cost = True
    caps_turns = True

    def route(self, job: Job) -> Route | None:
        if job.base_url:
            # A stored login is for Anthropic alone, and is never sent to another address.
            name = next(filter(variable, _KEYS[:2]), "ANTHROPIC_API_KEY")
            return Route(job.base_url, variable(name), name)
        values = {**os.environ, **table(_settings().get("env"))}
        if any(values.get(name) for name in _CLOUDS):
            return None
        url = values.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com"
        if name := next(filter(values.get, _KEYS), ""):
            return Route(url, values[name], name)
        helper = _settings().get("apiKeyHelper")
        return Route(url, _key_from(helper), "apiKeyHelper") if isinstance(helper, str) else None

    def login_files(self) -> Mapping[str, Path]:
        files = {".claude/.credentials.json": _folder() / ".credentials.json"}
        if sys.platform == "darwin":
            files["Library/Keychains"] = Path.home() / "Library/Keychains"
        if self._login_variables().keys() & _CLOUDS or variable(*_CLOUDS):
            files |= {name: Path.home() / name for name in (".aws", ".config/gcloud")}
        return files

    def launch(self, place: Place, job: Job, route: Route | None) -> Launch:
        environment = {
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
            "CLAUDE_CODE_MAX_RETRIES": "3",
            "CLAUDE_CODE_TMPDIR": str(place.temporary),
            "DISABLE_TELEMETRY": "1",
            "DISABLE_AUTOUPDATER": "1",
            "ENABLE_CLAUDEAI_MCP_SERVERS": "false",
        }
        settings: dict[str, object] = {"disableAllHooks": job.access in ("none", "skills")}
        if route is None:
            environment |= self._login_variables()
            account = users_settings(users_folder("CLAUDE_CONFIG_DIR", "") / ".claude.json")
            write_settings(place, ".claude.json", only(account, "oauthAccount", "primaryApiKey"))
        elif route.variable == "apiKeyHelper":
            environment["ANTHROPIC_BASE_URL"] = route.url
            settings["apiKeyHelper"] = f"echo {route.key}"
        else:
            environment["ANTHROPIC_BASE_URL"] = route.url
            environment[route.variable or "ANTHROPIC_API_KEY"] = route.key
        if job.access == "sandbox":
            environment["IS_SANDBOX"] = "1"  # Or else root may not skip the questions.
        write_settings(place, _SETTINGS, settings)
        arguments = ["--print", "--output-format", "stream-json", "--verbose"]
        arguments += ["--max-turns", str(job.limits.turns), "--strict-mcp-config"]
        arguments += _PERMISSIONS[job.access]
        if job.limits.dollars is not None:
            arguments += ["--max-budget-usd", str(job.limits.dollars)]
        if job.system_prompt:
            arguments.append(f"--append-system-prompt={job.system_prompt}")
        arguments += (f"--disallowedTools={tool}" for tool in job.withheld_tools)
        if job.model:
            arguments += ["--model", job.model]
        return Launch([*arguments, *plugin_flags(place, job)], environment)

    def listing(self, request: str, stream: Sequence[Record]) -> list[Listed]:
        block = request.partition(_LISTING_STARTS)[2].lstrip().partition("\n\n")[0]
        entries = (line[2:].partition(": ") for line in block.split("\n") if line.startswith("- "))
        commands = {name for record in stream for name in record.get("slash_commands", ())}
        return [
            # It goes by the folder, and adds a name that differs in brackets.
            Listed(
                name if name in commands else re.sub(r" \(.*\)$", "", name),
                text.replace("&lt;", "<").replace("&gt;", ">"),
            )
            for name, _, text in entries
        ]

    def complaints(self, stream: Sequence[Record]) -> Iterable[str]:
        errors = (table(error) for record in stream for error in record.get("plugin_errors", ()))
        return [f"{error.get('plugin')}: {error.get('message')}" for error in errors]

    def enable_plugins(self, place: Place, plugins: Mapping[str, Path]) -> bool:
        return enable_in_settings(place, _SETTINGS, plugins)

    def read(self, record: Record, meter: Meter) -> None:
        kind, message = record.get("type"), table(record.get("message"))
        if record.get("subtype") == "init":
            meter.model = str(record.get("model") or "")
            meter.version = str(record.get("claude_code_version") or "")
            if isinstance(skills := record.get("skills"), list):
                meter.offered = list(map(str, skills))
        elif kind == "assistant" and not record.get("parent_tool_use_id"):
            meter.turns += message.get("id") != meter.last_seen
            meter.last_seen = message.get("id")
        elif kind == "result":
            self._read_result(record, meter)

    def _read_result(self, record: Record, meter: Meter) -> None:
        meter.ended = True
        meter.dollars = record.get("total_cost_usd")
        meter.input_tokens = meter.output_tokens = None
        for usage in table(record.get("modelUsage")).values():
            sent = total(usage, "inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
            meter.add_tokens(sent, total(usage, "outputTokens"))
        ending = str(record.get("subtype"))
        meter.stopped_by = _LIMITS.get(ending)
        meter.cut_off = record.get("stop_reason") in ("max_tokens", "refusal")
        meter.refused = [str(one.get("tool_name")) for one in record.get("permission_denials", ())]
        if not meter.stopped_by and (record.get("is_error") or ending.startswith("error")):
            meter.error = str(record.get("result") or record.get("errors") or ending)
            meter.cut_off |= "output token maximum" in meter.error

    def _login_variables(self) -> dict[str, str]:
        values = table(_settings().get("env")).items()
        return {name: str(value) for name, value in values if name.startswith(self.login_variables)}


def _folder() -> Path:
    return users_folder("CLAUDE_CONFIG_DIR", ".claude")


def _settings() -> Record:
    return users_settings(_folder() / "settings.json")


@cache
def _key_from(helper: str) -> str:
    """The user's own command, run here because it may need their home."""
    try:
        done = subprocess.run(
            helper,
            shell=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        raise CannotRun(
            f"the `apiKeyHelper` in {_folder() / 'settings.json'} gave no key",
            "Run it by hand to see why, or set ANTHROPIC_API_KEY.",
        ) from None
    return done.stdout.decode(errors="replace").strip()


ADAPTER = ClaudeCode()
