"""Real agent clients for tests: the pinned copies only, cut off from the network and the user.

Ask for the fixture `real_clients`. Whatever the test then starts, in this process or another, is
in a network namespace of its own, as under `unshare -n`.
"""

import ctypes
import os
import socket
import struct
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest

from skillguard.clients.agents.known import CLIENTS

DUMMY_KEY = "dummy-key-for-the-scripted-model"
_KEY_VARIABLES = ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY")
_KEPT = ("GIT_", "SKILLGUARD_", "PYTEST_")  # conftest.py has set these itself.
_CLONE_NEWNET, _SIOCSIFFLAGS, _IFF_UP = 0x40000000, 0x8914, 1

every_client = pytest.mark.parametrize("client", CLIENTS)


def base_url(client, endpoint):
    """What a user would give as --base-url."""
    return endpoint.url if client in ("claude-code", "gemini") else f"{endpoint.url}/v1"


@pytest.fixture
def real_clients(tmp_path_factory):
    """Gives the new, empty home folder."""
    with offline_clients(home := tmp_path_factory.mktemp("home")):
        yield home


@contextmanager
def offline_clients(home):
    programs = Path(os.environ.get("PINNED_CLIENTS", ""))
    if not (
        programs.is_absolute() and all((programs / c.program).exists() for c in CLIENTS.values())
    ):
        pytest.skip("needs the real clients: export PINNED_CLIENTS=$(scripts/install-clients)")
    home.mkdir(exist_ok=True)
    # opencode loads no skill without ripgrep, and Codex brings one.
    ripgrep = [path.parent for path in programs.parent.glob("@openai/codex-*/vendor/*/*/rg")]
    folders = (programs, *ripgrep, Path(sys.executable).parent, "/usr/bin", "/bin")
    environment = {
        **{name: value for name, value in os.environ.items() if name.startswith(_KEPT)},
        **dict.fromkeys(_KEY_VARIABLES, DUMMY_KEY),
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "PATH": ":".join(map(str, folders)),
    }
    with _only_loopback(), mock.patch.dict(os.environ, environment, clear=True):
        yield


@contextmanager
def _only_loopback():
    """Holds for this thread, and for the threads and processes that it starts."""
    if sys.platform != "linux":
        pytest.skip("real clients are run only in a network namespace, which needs Linux")
    import fcntl

    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net", "rb") as outside:
        if libc.unshare(_CLONE_NEWNET):
            pytest.skip("real clients need a network namespace: run `unshare -rn scripts/test`")
        try:
            with socket.socket() as handle:
                fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
            yield
        finally:
            assert libc.setns(outside.fileno(), _CLONE_NEWNET) == 0
