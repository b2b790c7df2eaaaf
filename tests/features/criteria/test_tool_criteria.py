"""From a server's tool list to criteria, and on to cases and scenarios that test them."""

import yaml

from tests.server_support import EXAMPLE, flag, tool
from tests.support import PROJECT, findings_of, rules_in

CALL = 'it calls `get_order` with {"order_id": "A-0"}'


def write_criteria(repo, **outcomes):
    common = {"status": "approved", "given": "no order A-0", "when": CALL, "source": "get_order"}
    criteria = [{"id": name, **common, "then": then} for name, then in outcomes.items()]
    top = {"skillguard_criteria": 1, "source": "tools.json", "criteria": criteria}
    repo.write("tools.criteria.yaml", yaml.safe_dump(top))
    repo.write("tools.json", (PROJECT / "examples/server/tools.json").read_text())


def linked_kinds(report):
    [document] = report["criteria"]
    return {
        one["id"]: [test["kind"] for test in one["tests"]]
        for requirement in document["requirements"]
        for one in requirement["criteria"]
    }


def test_drafts_from_a_snapshot_become_cases_that_run(repo):
    repo.write("tools.json", (PROJECT / "examples/server/tools.json").read_text())
    generated = repo.report("criteria", "generate", "tools.json", "--requirement", "get_order")
    assert rules_in(generated, "error") == []
    assert repo.run("criteria", "export", "--to", "server", "--drafts").status == 0
    cases = yaml.safe_load(repo.read("tools.criteria.server-tests.yaml"))["cases"]
    assert [case.get("expect") for case in cases] == [
        None,
        {"error": "invalid"},
        {"error": "not-found"},
    ]
    report = repo.report("check", *flag(EXAMPLE))
    # The draft's made-up order does not exist, which is why a person must finish it.
    assert [c["status"] for c in report["servers"][0]["cases"]] == ["failed", "passed", "passed"]
    assert list(linked_kinds(report).values()) == [["server"]] * 3


def test_only_what_code_can_check_becomes_a_case(repo):
    refused = ["the result has isError true", 'the message contains "list_orders"']
    write_criteria(repo, **{"AC-1": refused, "AC-2": [refused[0], "an audit row is written"]})
    result = repo.run("criteria", "export", "--to", "server", "-o", "-")
    [case] = yaml.safe_load(result.stdout)["cases"]
    assert case["expect"] == {"error": True, "text": {"contains": ["list_orders"]}}
    assert "AC-2" in result.stderr

    repo.run("criteria", "export", "--to", "eval")
    exported = yaml.safe_load(repo.read("tools.criteria.scenarios.yaml"))
    first, second = exported["scenarios"]
    assert (exported["tools"], first["calls"][0]["error"]) == ("tools.json", True)
    assert (first.get("expectations"), second["expectations"]) == (
        None,
        ["An audit row is written."],
    )
    assert not findings_of(repo.report("eval"), "file-invalid")


def test_a_case_covers_a_criterion_by_key_or_comment(repo):
    write_criteria(repo, **{f"AC-{n}": "the result has isError true" for n in (1, 2, 3)})
    case = "{name: a, tool: get_order, arguments: {order_id: AC-3}, covers: AC-1}"
    repo.write("server-tests.yaml", f"cases:\n- {case}  # also AC-2\n")
    found = linked_kinds(repo.report("criteria", "trace"))
    assert found == {"AC-1": ["server"], "AC-2": ["code"], "AC-3": []}


def test_init_drafts_cases_from_a_snapshot_alone(repo):
    repo.write("api/tools.json", {"skillguard_snapshot": 2, "tools": [tool("count_bells")]})
    assert repo.run("init", "--only", "tools").status == 0
    assert "count_bells" in repo.read("api/server-tests.draft.yaml")
