"""The variables that a client gets: enough to run, and nothing that leads back to the user."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path

from skillguard.clients.agents.place import Place, put

_HARMLESS = re.compile(
    r"PATH|LANG|LANGUAGE|LC_\w+|TZ|USER|LOGNAME|SHELL|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)"
    r"|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|(JAVA|DOTNET)_(HOME|ROOT)|GOROOT"
    r"|SYSTEMROOT|COMSPEC|PATHEXT",
    re.IGNORECASE,
)
_LEADING_BACK = ("GIT_", "XDG_", "OTEL_", "OLDPWD", "INIT_CWD", "BASH_ENV", "ZDOTDIR")
_SECRET = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|CONFIG_CONTENT")
# Their shims find the real programs through the home, which a run does not have.
_VERSION_MANAGERS = {
    "VOLTA_HOME": ".volta",
    "ASDF_DATA_DIR": ".asdf",
    "MISE_DATA_DIR": ".local/share/mise",
    "PYENV_ROOT": ".pyenv",
    "RUSTUP_HOME": ".rustup",
}


def version_managers() -> dict[str, str]:
    folders = {
        name: os.environ.get(name) or str(Path.home() / usual)
        for name, usual in _VERSION_MANAGERS.items()
    }
    return {name: folder for name, folder in folders.items() if os.path.isdir(folder)}


def bare_environment(place: Place) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if _HARMLESS.fullmatch(name)}
    direct = ",".join(filter(None, ["127.0.0.1", kept.get("NO_PROXY") or kept.get("no_proxy")]))
    return {
        **kept,
        **version_managers(),
        **dict.fromkeys(("HOME", "USERPROFILE"), str(place.home)),
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(place.temporary)),
        **dict.fromkeys(("NO_PROXY", "no_proxy"), direct),
        "PWD": str(place.project),  # opencode trusts it over the folder that it is started in.
        "NO_COLOR": "1",
    }


def inherited(but: tuple[str, ...]) -> dict[str, str]:
    """The user's variables, less those that start with `but` or name one of their folders."""
    return {k: v for k, v in os.environ.items() if not k.startswith(but + _LEADING_BACK)}


def in_the_project(place: Place) -> dict[str, str]:
    """For a program that we know nothing of: the user's variables, but not the way back."""
    # Claude Code refuses to start when CLAUDECODE says that it is running inside itself.
    gone = ("CLAUDECODE", "OLDPWD", "INIT_CWD", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    kept = {name: value for name, value in os.environ.items() if name not in gone}
    return kept | {"PWD": str(place.project)}


def starting_with(prefixes: tuple[str, ...]) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith(prefixes)}


def secrets_in(environment: Mapping[str, str]) -> list[str]:
    return [name for name in environment if _SECRET.search(name) and name.isidentifier()]


def prepare_shells(place: Place, path: str, secrets: Iterable[str]) -> dict[str, str]:
    """Each shell that the agent starts forgets `secrets`, and a login shell keeps PATH."""
    forget = "".join(f"unset {name}\n" for name in secrets).encode()
    profile = forget + f"export PATH={shlex.quote(path)}\n".encode(errors="surrogateescape")
    files = dict.fromkeys((".bashrc", ".zshenv"), forget)
    files |= dict.fromkeys((".profile", ".zprofile"), profile)
    files[".gitconfig"] = b"[user]\nname = Agent\nemail = agent@example.invalid\n"
    put(place.home, files)
    return {"BASH_ENV": str(place.home / ".bashrc")}
