"""Servers of every revision, among them one on a real early SDK."""

import sys

import pytest

from skillguard.clients.mcp.client import connect
from skillguard.clients.mcp.model import ClientProfile, ServerFault, ServerTarget
from tests.server_support import EXAMPLE, free_port, listening, peer, scripted

EARLY = """
import sys
sys.path.insert(0, sys.argv[1])
from mcp.server.fastmcp import FastMCP

app = FastMCP("early", host="127.0.0.1", port=int(sys.argv[3]))

@app.tool()
def add(a: int, b: int) -> int:
    return a + b

app.run(sys.argv[2])
"""


def early(transport, port=0):
    return (sys.executable, "-S", "-c", EARLY, str(peer("old-sdk")), transport, str(port))


def sum_from(target):
    with connect(target) as server:
        return server.protocol, server.call("add", {"a": 1, "b": 2}).text


def test_an_early_sdk_over_stdio():
    assert sum_from(ServerTarget(early("stdio"))) == ("2024-11-05", "3")


def test_an_early_sdk_over_http_and_sse():
    port = free_port()
    with listening(early("sse", port), port):
        assert sum_from(ServerTarget(url=f"http://127.0.0.1:{port}/sse")) == ("2024-11-05", "3")


@pytest.mark.parametrize("habit", ["sys.exit(1)", "time.sleep(60)"])
def test_a_server_that_cannot_bear_the_probe_is_started_again(tmp_path, habit):
    body = f"other = lambda method, params: method == 'server/discover' and {habit}"
    with connect(ServerTarget(scripted(tmp_path, body), timeout=2)) as server:
        assert server.call("ping", {}).text == "done"


@pytest.mark.parametrize(("asked", "spoken"), [(None, "2026-07-28"), ("2025-03-26", "2025-03-26")])
def test_the_revision_can_be_chosen(asked, spoken):
    with connect(ServerTarget(EXAMPLE, client=ClientProfile(asked))) as server:
        assert server.protocol == spoken
        assert "shipped" in server.call("get_order", {"order_id": "A-1001"}).text


def test_only_an_earlier_handshake_is_accepted_in_its_place(tmp_path):
    def spoken(asked):
        with connect(ServerTarget(scripted(tmp_path), client=ClientProfile(asked))) as server:
            return server.protocol

    assert spoken("2025-11-25") == "2025-06-18"
    for asked in ("2024-11-05", "2026-07-28"):
        with pytest.raises(ServerFault, match=f"not speak revision {asked}: it offered 2025-06-18"):
            spoken(asked)
