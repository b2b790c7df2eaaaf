"""Prompts, resources and instructions in snapshots."""

import json

import pytest

from tests.server_support import flag, scripted, tool
from tests.support import findings_of, rules_in

PLAN = {"name": "plan", "arguments": [{"name": "day"}, {"name": "tower", "required": True}]}
ROTA = {"uri": "tower://rota", "name": "rota", "mimeType": "text/plain"}
OFFERS = {
    "instructions": "Ask which tower is meant.",
    "prompts": [PLAN],
    "resources": [ROTA],
    "resourceTemplates": [{"uriTemplate": "tower://{id}", "name": "tower"}],
}
BODY = """
def other(method, params):
    key = {"resources/templates/list": "resourceTemplates"}.get(method, method.partition("/")[0])
    if method == "initialize":
        if "sampling" in params["capabilities"]:
            TOOLS.append({**TOOLS[0], "name": "summarise"})
        return {"protocolVersion": "2025-06-18", "serverInfo": {"name": "s", "version": "1"},
                "capabilities": {"tools": {}, "prompts": {}, "resources": {}},
                "instructions": OFFERS["instructions"]}
    if OFFERS.get(key) == "down":
        return {"code": -32603, "message": "The database is down"}
    return {key: OFFERS[key]} if OFFERS.get(key) is not None else None
"""


@pytest.fixture
def snapshot(repo, tmp_path):
    def run(*flags, **changes):
        server = scripted(tmp_path, f"OFFERS = {OFFERS | changes!r}{BODY}")
        return repo.report("server", "snapshot", *flag(server), *flags)

    return run


def breaks(report):
    return [one["message"] for one in findings_of(report, "server-breaking-change")]


def test_each_removal_is_a_break_live_and_against_the_base(repo, snapshot):
    snapshot()
    assert json.loads(repo.read("tools.json")).items() >= OFFERS.items()
    repo.commit()
    nothing = {"instructions": "", "prompts": [], "resources": [], "resourceTemplates": None}
    expected = {
        "for `prompt:plan`, the prompt was removed",
        "for `resource:tower://rota`, the resource was removed",
        "for `server:instructions`, the text was removed",
        "for `template:tower://{id}`, the template was removed",
    }
    assert set(breaks(snapshot(**nothing))) == expected
    snapshot("--update", **nothing)
    assert set(breaks(repo.report("check", "--base", "HEAD"))) == expected
    repo.write("skillguard.toml", '[servers]\naccept_breaking = ["prompt:plan"]')
    found = findings_of(repo.report("check", "--base", "HEAD"), "server-breaking-change")
    assert sorted(one["severity"] for one in found) == ["error", "error", "error", "info"]


@pytest.mark.parametrize(
    ("changes", "broken", "drifts"),
    [
        ({"resources": [ROTA | {"size": 9}]}, "", False),
        ({"instructions": "Ask first."}, "", True),
        ({"prompts": [PLAN | {"arguments": [{"name": "day"}, {"name": "tower"}]}]}, "", True),
        ({"prompts": [PLAN | {"arguments": PLAN["arguments"][1:]}]}, "`day` was removed", True),
        (
            {
                "prompts": [
                    PLAN | {"arguments": [a | {"required": True} for a in PLAN["arguments"]]}
                ]
            },
            "`day` is now required",
            True,
        ),
        ({"resources": [ROTA | {"mimeType": "text/csv"}]}, "to `text/csv`", True),
    ],
)
def test_changes(snapshot, changes, broken, drifts):
    snapshot()
    report = snapshot(**changes)
    assert [broken in message for message in breaks(report)] == [True] * bool(broken)
    assert ("server-drift" in rules_in(report)) == drifts


def test_format_1_causes_no_finding_and_says_what_it_lacks(repo, snapshot):
    repo.write("tools.json", {"skillguard_snapshot": 1, "tools": [tool("ping")]})
    repo.commit()
    report = snapshot("--strict")
    assert (rules_in(report, "error"), rules_in(report, "warning")) == ([], [])
    assert [gap["kind"] for gap in report["not_tested"]] == ["snapshot-format"]
    snapshot("--update")
    assert "tool_changes" not in repo.report("check", "--base", "HEAD")
    repo.commit()
    repo.write("tools.json", {"skillguard_snapshot": 1, "tools": [tool("ping")]})
    assert findings_of(repo.report("check", "--base", "HEAD"), "server-drift")


def test_a_list_that_fails_is_named_and_loses_nothing(repo, snapshot):
    snapshot()
    saved = repo.read("tools.json")
    assert rules_in(snapshot("--update", resources="down"), "warning") == ["server-listing"]
    assert repo.read("tools.json") == saved


def test_resources_that_are_data_can_be_left_out(repo, snapshot):
    repo.write("skillguard.toml", '[servers]\nvarying_resources = ["note://*"]')
    snapshot(resources=[ROTA, {"uri": "note://1", "name": "private"}])
    assert "private" not in repo.read("tools.json")
    assert snapshot()["findings"] == []


def test_a_snapshot_remembers_the_capabilities_that_were_declared(snapshot):
    snapshot("--server-capability", "sampling")
    report = snapshot()
    assert (report["servers"][0]["tools"], report["findings"]) == (2, [])
