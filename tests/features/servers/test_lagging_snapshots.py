import json

import pytest

from tests.server_support import tool
from tests.support import findings_of

SERVER = """
from fastmcp import FastMCP
mcp = FastMCP("rooms")

@mcp.tool()
def book({parameters}) -> str:
    "{description}"
"""


def write(repo, description="Does book.", parameters="room: str"):
    repo.write("server.py", SERVER.format(description=description, parameters=parameters))


def snapshot(repo, **fields):
    listed = tool("book", {"room": {"type": "string"}}, ["room"], **fields)
    repo.write("tools.json", json.dumps({"skillguard_snapshot": 1, "tools": [listed]}))


def drift(repo):
    report = repo.report("check", "--base", "HEAD")
    return [finding["message"] for finding in findings_of(report, "server-drift")]


@pytest.mark.parametrize(
    ("edit", "part"),
    [
        ({"description": "Holds."}, "description"),
        ({"parameters": "room: str, n: int"}, "parameters"),
    ],
)
def test_a_source_change_without_a_new_snapshot_is_drift(repo, edit, part):
    write(repo)
    snapshot(repo)
    repo.commit()
    write(repo, **edit)
    assert drift(repo) == [f"the snapshot is out of date: `server.py` changes the {part} of `book`"]


@pytest.mark.parametrize("saved", ["Holds.", "Another server's tool of the same name."])
def test_a_snapshot_that_does_not_hold_the_old_wording_is_left_alone(repo, saved):
    write(repo)
    snapshot(repo, description=saved)
    repo.commit()
    write(repo, description="Holds.")
    assert drift(repo) == []
