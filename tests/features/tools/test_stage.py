import json
import subprocess
import sys

import pytest
import yaml

from skillguard.features.tools.model import COMPONENTS
from tests.model_support import ModelServer
from tests.support import findings_of, rules_in
from tests.tools_support import GOOD, THIN, entry, python_server

SMELL, DROP = "tool-description-smell", "tool-description-regressed"
TOOL = entry()
FUNCTION = {"name": "get_order", "description": GOOD, "parameters": TOOL["inputSchema"]}


def names(report):
    return [(tool["path"], tool["name"]) for tool in report.get("tools", ())]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("a.json", {"tools": [TOOL]}),
        ("a.json", {"jsonrpc": "2.0", "id": 1, "result": {"tools": [TOOL]}}),
        ("a.json", [{"type": "function", "function": FUNCTION}, {"type": "web_search"}]),
        (
            "a.json",
            [{"name": "get_order", "description": GOOD, "input_schema": FUNCTION["parameters"]}],
        ),
        ("a.json", TOOL),
        (
            "a.json",
            json.dumps({"Tools": [{k.title(): v for k, v in TOOL.items()}]}).encode("utf-16"),
        ),
        ("a.yaml", yaml.safe_dump({"tools": [TOOL]}).replace("\n", "\r\n")),
    ],
)
def test_every_kind_of_listing_is_found_by_walking(repo, path, content):
    repo.write(path, content)
    report = repo.report("tools")
    assert names(report) == [(path, "get_order")]
    assert rules_in(report) == []


def test_unrelated_files_are_not_tools(repo):
    repo.write("package.json", {"name": "a", "description": "b", "inputSchema_version": 1})
    repo.write("stack.yaml", "tools:\n- name: a\n  description: b\n  parameters: [properties]\n")
    repo.write("request.json", {"messages": [], "tools": [TOOL]})
    repo.write("tsconfig.json", '{ // inputSchema\n"a": 1 }')
    repo.write("tests/server.py", python_server(get_order=THIN))
    repo.write("dist/index.js", 'server.tool("a", "b", {}, run)')
    for command in ("check", "lint"):
        report = repo.report(command)
        assert "tools" not in report
        assert report["findings"] == []
    assert repo.report("tools")["tools"] == []


def test_a_named_file_without_tools_is_explained(repo):
    repo.write("package.json", {"name": "a", "description": "b"})
    repo.write("tools.json", [TOOL])
    result = repo.run("tools", "package.json")
    assert result.status == 2
    assert "no tool definitions were found in package.json" in result.stderr
    assert rules_in(repo.report("tools", "package.json", "tools.json")) == [
        "tool-definitions-not-found"
    ]


def test_a_broken_listing_is_a_finding_and_the_rest_is_checked(repo):
    repo.write("tools.json", json.dumps({"tools": [TOOL]})[:-5])
    repo.write("more.json", [TOOL, {"description": "x", "inputSchema": {}}])
    report = repo.report("check")
    assert [f["path"] for f in findings_of(report, "file-invalid")] == ["more.json", "tools.json"]
    assert names(report) == [("more.json", "get_order")]


def test_smells_give_one_warning_that_blocks_only_when_strict(repo):
    repo.write("server.py", python_server(get_order=THIN))
    report = repo.report("tools")
    (finding,) = findings_of(report, SMELL)
    assert (report["verdict"], finding["line"]) == ("go", 3)
    assert tuple(report["tools"][0]["scores"]) == COMPONENTS
    assert repo.run("tools", "--strict").status == 1
    repo.write("skillguard.toml", "[tools]\nmin-score = 1\n")
    assert repo.run("tools", "--strict").status == 0


def test_what_is_unknown_is_not_a_smell(repo):
    repo.write("s.py", "import mcp\n@app.tool(description=load())\ndef f(a: int) -> str: ...\n")
    report = repo.report("tools", "--strict")
    assert (report["tools"][0]["scores"], report["tools"][0]["evidence"]) == ({}, "not-tested")
    assert rules_in(report, "error", "warning", "info") == ["tool-not-static"]


def test_a_snapshot_is_scored_only_where_the_source_is_not(repo):
    repo.write("server.py", python_server(get_order=GOOD))
    repo.write("tools.json", {"skillguard_snapshot": 1, "tools": [TOOL, entry("built_at_start")]})
    assert names(repo.report("tools")) == [
        ("server.py", "get_order"),
        ("tools.json", "built_at_start"),
    ]


def test_one_file_is_checked_against_the_rest_of_its_server(repo):
    for name in ("a", "b"):
        repo.write(
            f"{name}.ts", f'server.tool("{name}_orders", "Finds orders by email.", {{}}, run)'
        )
    report = repo.report("lint", "a.ts")
    assert names(report) == [("a.ts", "a_orders")]
    assert "b_orders" in findings_of(report, "tool-overlap")[0]["message"]


@pytest.mark.parametrize("path", ["server.py", "moved.py"])
def test_a_drop_into_a_smell_blocks_wherever_the_tool_went(repo, path):
    repo.write("server.py", python_server(get_order=GOOD, ping="Pings."))
    repo.commit()
    repo.write("server.py", python_server(ping="Pings."))
    repo.write(
        path, python_server(get_order=THIN, **({"ping": "Pings."} if path == "server.py" else {}))
    )
    report = repo.report("tools", path, "--base", "main", "--strict")
    new = [f for f in report["findings"] if f["new"]]
    assert (report["verdict"], [(f["rule"], f["path"]) for f in new]) == ("no-go", [(DROP, path)])
    assert "no longer says" in new[0]["message"]
    tool = report["tools"][0]
    assert tool["base_scores"]["guidelines"] >= 3 > tool["scores"]["guidelines"]
    comment = repo.run("check", "--base", "main", "--format", "markdown").stdout
    assert "→ 1" in comment.partition("Changed tools")[2]


def test_old_debt_moves_with_its_tool_and_a_new_smell_only_warns(repo):
    repo.write("server.py", python_server(get_order=THIN, ping="Pings.", old="Retires a parcel."))
    repo.commit()
    repo.write("server.py", python_server(ping="Pings."))
    repo.write("orders.py", python_server(get_order=THIN))
    report = repo.report("tools", "--base", "main", "--strict")
    assert (report["verdict"], report["removed_tools"]) == ("go", ["old"])
    assert {tool["change"] for tool in report["tools"]} == {"unchanged"}
    repo.write("more.py", python_server(refund="Refunds."))
    report = repo.report("tools", "--base", "main")
    assert report["verdict"] == "go"
    assert [f["path"] for f in findings_of(report, SMELL) if f["new"]] == ["more.py"]


def test_a_drop_in_an_imported_constant_is_seen(repo):
    repo.write("s.ts", 'import { D } from "./d.js";\nserver.tool("get_order", D, {}, run);')
    repo.write("d.ts", f"export const D = {json.dumps(GOOD)};")
    repo.commit()
    repo.write("d.ts", f"export const D = {json.dumps(THIN)};")
    assert DROP in rules_in(repo.report("check", "--base", "main"), "warning")


def test_prompts_come_from_their_name_the_settings_or_a_flag(repo):
    repo.write("tools.json", [TOOL])
    text = "Use get_order for orders.\nThen call track_parcel.\n"
    for path in ("system-prompt.md", "agent.txt", "flagged.txt"):
        repo.write(path, text)
    repo.write("other/system_prompt.txt", "Call some_other_tool.\n")
    repo.write("skillguard.toml", '[tools]\nsystem-prompts = ["agent.txt"]\n')

    def places(*arguments):
        found = findings_of(repo.report(*arguments), "prompt-unknown-tool")
        return [(finding["path"], finding["line"]) for finding in found]

    assert places("tools") == [("agent.txt", 2), ("system-prompt.md", 2)]
    assert places("lint", "agent.txt") == [("agent.txt", 2)]
    assert places("tools", "--system-prompt", "flagged.txt") == [("flagged.txt", 2)]


def judge(request):
    if "System prompt" in request.messages[0].content:
        claim = {"kind": "assumption", "tool": "get_order", "tool_quote": "older than 90 days"}
        quotes = ("Old purchases are in get_order too.", "Words that nobody wrote.")
        return {"conflicts": [claim | {"prompt_quote": quote} for quote in quotes]}
    return dict.fromkeys(COMPONENTS, 4) | {"guidelines": 2 + (request.about["model"] == "kind")}


def test_judges_are_recorded_replayed_and_go_stale(repo):
    repo.write("tools.json", [TOOL])
    repo.write("system-prompt.md", "Be brief.\n\nOld purchases are in\nget_order too.\n")
    with ModelServer(judge) as server:
        repo.report("tools", "--record", *server.flags(model="kind"), "--model", "harsh")
        assert len(server.requests) == 4
    report = repo.report("check")
    (tool,) = report["tools"]
    assert (tool["evidence"], tool["judges"]) == (
        "replayed",
        ["harsh (scripted)", "kind (scripted)"],
    )
    assert (tool["jury"]["guidelines"], tool["smells"]) == (2.5, ["guidelines"])
    assert [f["line"] for f in findings_of(report, "prompt-mismatched-assumption")] == [3]
    repo.write("tools.json", [entry(description=GOOD + " Totals are in cents.")])
    report = repo.report("check")
    assert report["tools"][0]["evidence"] == "estimated"
    assert "--model=harsh" in report["not_tested"][0]["command"]


def test_names_stay_text_in_html_and_the_figure_is_drawn(repo):
    repo.write("tools.json", [entry("<img src=x>")])
    page = repo.run("tools", "--format", "html").stdout
    assert "<img" not in page
    assert "Rubric scores of 1 tool," in page


def test_no_parser_is_loaded_without_a_tool(repo):
    repo.write("app.ts", "export const a = 1;")
    repo.write("data.yaml", "a: 1")
    code = (
        "import sys; from skillguard.features.tools.stage import STAGE;"
        "from skillguard.engine.opening import open_workspace, Request;"
        "STAGE.measure(open_workspace(Request()));"
        "print([m for m in ('tree_sitter', 'yaml', 'jsonschema', 'skillguard.features.tools.rules')"
        " if m in sys.modules])"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=repo.path, capture_output=True, text=True
    )
    assert done.stdout == "[]\n"


def test_a_client_loads_no_reader(repo):
    repo.write(
        "client.py",
        "import mcp\n"
        "tools = [{'name': t.name, 'input_schema': t.inputSchema} for t in listed.tools]\n"
        "session.call_tool(name)\n",
    )
    code = (
        "import sys; from skillguard.features.tools.stage import STAGE;"
        "from skillguard.engine.opening import open_workspace, Request;"
        "STAGE.measure(open_workspace(Request()));"
        "print('skillguard.subjects.tools.python' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=repo.path, capture_output=True, text=True
    )
    assert done.stdout == "False\n"


ADVICE = "Call track_parcel first."


@pytest.mark.parametrize(
    "files",
    [
        {
            "main.py": f"from mcp.server import MCPServer\nTEXT = {ADVICE!r}\n"
            "server = MCPServer('a', instructions=TEXT)\n"
            "@server.tool()\ndef get_order(): ...\n"
        },
        {
            "main.py": f"from fastmcp import FastMCP\napp = FastMCP(instructions={ADVICE!r})\n",
            "orders.py": "from main import app as mcp\n@mcp.tool\ndef get_order(): ...\n",
        },
        {
            "main.ts": f"const server = new McpServer(info, {{ instructions: {ADVICE!r} }});\n"
            'server.tool("get_order", "Gets an order.", {}, run);'
        },
        {"tools.json": {"instructions": ADVICE, "tools": [TOOL]}},
    ],
)
def test_a_servers_instructions_are_a_system_prompt(repo, files):
    for path, content in files.items():
        repo.write(path, content)
    (finding,) = findings_of(repo.report("tools"), "prompt-unknown-tool")
    assert finding["path"] == next(iter(files))
    assert ADVICE in finding["message"]


def test_removing_the_last_tool_is_shown(repo):
    repo.write("tools.json", [TOOL])
    repo.commit()
    repo.write("tools.json", [])
    assert repo.report("check", "--base", "main")["removed_tools"] == ["get_order"]
    assert "get_order" in repo.run("check", "--base", "main", "--format", "markdown").stdout


def test_an_empty_schema_beside_real_ones_means_no_parameters(repo):
    ping = {"name": "ping", "description": GOOD, "inputSchema": {"type": "object"}}
    repo.write("tools.json", [TOOL, ping])
    repo.commit()
    assert repo.report("tools")["tools"][1]["scores"]["parameters"] == 5
    repo.write("tools.json", [ping])
    assert rules_in(repo.report("tools", "--base", "main"), "error") == []


def test_a_file_of_descriptions_alone_warns_once(repo):
    repo.write("tools.json", [{"name": name, "description": GOOD} for name in ("a", "b")])
    assert len(findings_of(repo.report("tools", "tools.json"), "tool-schema-invalid")) == 1


@pytest.mark.parametrize(
    ("models", "found"), [("yes no", 0), ("yes yes2 no", 1), ("yes no no2", 0)]
)
def test_a_conflict_needs_more_than_half_of_the_judges(repo, models, found):
    def split_jury(request):
        answer = judge(request)
        return (
            {"conflicts": []}
            if "conflicts" in answer and "no" in request.about["model"]
            else answer
        )

    repo.write("tools.json", [TOOL])
    repo.write("system-prompt.md", "Old purchases are in get_order too.\n")
    first, *others = models.split()
    with ModelServer(split_jury) as server:
        repo.run("tools", "--record", *server.flags(model=first), *(f"--model={m}" for m in others))
    assert len(findings_of(repo.report("tools"), "prompt-mismatched-assumption")) == found
