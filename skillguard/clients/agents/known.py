"""The clients that skillguard can drive, and the versions that its tests are run against."""

from typing import NamedTuple


class Client(NamedTuple):
    name: str
    """As `--agent` spells it. Its adapter is the module of this name in `adapters`."""
    title: str
    program: str
    package: str
    """On npm."""
    pinned: str


CLIENTS = {
    client.name: client
    for client in (
        Client("claude-code", "Claude Code", "claude", "@anthropic-ai/claude-code", "2.1.358"),
        Client("codex", "Codex", "codex", "@openai/codex", "0.177.3"),
        Client("gemini", "Gemini CLI", "gemini", "@google/gemini-cli", "0.72.0"),
        Client("opencode", "opencode", "opencode", "opencode-ai", "1.19.5"),
        Client("copilot", "Copilot CLI", "copilot", "@github/copilot", "1.0.102"),
    )
}
PINNED_NODE = "26.10.0"


def npm_manifest(names: list[str]) -> dict[str, object]:
    """A package.json that installs these clients, pinned, with a Node.js that runs them."""
    packages = {CLIENTS[name].package: CLIENTS[name].pinned for name in names}
    packages["node"] = PINNED_NODE
    # Several put their binary in place with an install script, which npm 11 runs only if approved.
    return {
        "private": True,
        "dependencies": packages,
        "allowScripts": dict.fromkeys(packages, True),
    }
