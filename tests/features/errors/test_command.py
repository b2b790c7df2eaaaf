import json
import subprocess
import sys
import textwrap

import pytest

from tests.support import findings_of, rules_in

PYTHON = """\
import logging, os, traceback
from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
mcp = FastMCP("rooms")
"""
TYPESCRIPT = """\
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
const server = new McpServer({ name: "rooms", version: "1" });
"""
GOOD = "Room '{room}' not found: the hotel has only 9 rooms. Call list_rooms."


def python_tool(body, name="book"):
    head = f'\n@mcp.tool()\ndef {name}(room: str) -> str:\n    """Book."""\n'
    return head + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ") + "\n"


def script_tool(body):
    return 'server.registerTool("book", { description: "Book." }, ({ room }) => {' + body + "});"


def texts(report):
    return [entry["text"] for entry in report["errors"]]


def wording_rules(report):
    return [rule for rule in rules_in(report) if rule != "error-as-success"]


def caught(handler):
    return "try:\n    work(room)\nexcept Exception as error:\n" + textwrap.indent(handler, "    ")


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        (f'raise ToolError(f"{GOOD}")', []),
        ('raise ToolError("Booking failed")', ["error-incomplete"]),
        ('return {"success": False, "error": "Booking failed"}', ["error-incomplete"]),
        ('return "Room booked"', []),
        (caught("return traceback.format_exc()"), ["error-leak"]),
        (caught('text = "Oh: "\ntext += traceback.format_exc()\nreturn text'), ["error-leak"]),
        (caught('return {"error": "no", "trace": traceback.format_exc()}'), ["error-leak"]),
        (caught(f'logging.error(traceback.format_exc())\nraise ToolError(f"{GOOD}")'), []),
        (caught("if DEBUG:\n    return traceback.format_exc()\nraise"), []),
        (caught('return f"Error: {error}"'), ["error-raw-exception"]),
        (caught('return "Failed: %s" % error'), ["error-raw-exception"]),
        ('sql = f"SELECT id FROM rooms WHERE n = {room}"\nraise ToolError(sql)', ["error-leak"]),
        ('key = os.environ["API_KEY"]\nraise ToolError(f"Refused {key}")', ["error-leak"]),
        ('key = os.environ["API_KEY"]\nraise ToolError(f"No {key[:4]}")', ["error-incomplete"]),
    ],
)
def test_python_handlers(repo, body, rules):
    repo.write("server.py", PYTHON + python_tool(body))
    report = repo.report("errors")
    assert wording_rules(report) == rules
    assert report["verdict"] == ("no-go" if rules == ["error-leak"] else "go")


def test_only_exceptions_that_reach_the_caller_are_read(repo):
    helpers = """
        def unused(): raise ValueError("never called")
        def swallowed(): raise ValueError("caught and dropped")
        def forwarded(): raise ValueError("caught and passed on")
        def escapes(): raise ValueError("not caught")
        def for_the_log(): return traceback.format_exc()
    """
    body = """
        escapes()
        try:
            swallowed()
        except ValueError as error:
            logging.warning("%s %s", error, for_the_log())
        try:
            forwarded()
        except ValueError as error:
            raise ToolError(str(error))
    """
    repo.write("server.py", PYTHON + textwrap.dedent(helpers) + python_tool(body))
    repo.write("library.py", 'def parse(): raise ValueError("internal")')
    report = repo.report("errors")
    assert texts(report) == ["caught and passed on", "not caught"]
    assert {entry["tool"] for entry in report["errors"]} == {"book"}


@pytest.mark.parametrize(
    "files",
    [
        {
            "server.py": PYTHON
            + "from texts import OOPS, lost\n"
            + python_tool("if room:\n    raise ToolError(OOPS)\nraise ToolError(lost(room))"),
            "texts.py": 'OOPS = "Went wrong"\ndef lost(what):\n    return "No %s here" % what',
        },
        {
            "server.ts": TYPESCRIPT
            + 'import { TEXTS, lost } from "./texts.js";\n'
            + script_tool("if (room) throw new Error(TEXTS.oops);\nthrow new Error(lost(room));"),
            "texts.ts": 'export const TEXTS = { oops: "Went wrong" };\n'
            "export const lost = (what) => `No ${what} here`;",
        },
    ],
)
def test_wording_is_followed_into_other_files(repo, files):
    for path, text in files.items():
        repo.write(path, text)
    assert texts(repo.report("errors")) == ["Went wrong", "No {what} here"]


def test_the_second_sdk_hides_ordinary_exceptions(repo):
    head = 'from mcp.server.mcpserver import MCPServer\nmcp = MCPServer("rooms")\n'
    repo.write("server.py", head + python_tool('raise ValueError("bad room")'))
    report = repo.report("errors")
    assert (texts(report), rules_in(report, "info", "warning")) == ([], ["error-masked"])


def test_a_fault_that_many_tools_share_is_reported_once(repo):
    tools = (python_tool('raise ToolError("Failed")', f"tool_{n}") for n in range(6))
    repo.write("server.py", PYTHON + "".join(tools))
    [finding] = repo.report("errors")["findings"]
    assert "5 more like it" in finding["message"]


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        (f"throw new Error(`{GOOD.replace('{', '${')}`);", []),
        ('throw new McpError(ErrorCode.InternalError, "Failed");', ["error-incomplete"]),
        (
            'return { isError: true, content: [{ type: "text", text: "Oh" }] };',
            ["error-incomplete"],
        ),
        ('try { throw new Error("inner"); } catch { return ok(); }', []),
        (
            "try { go(); } catch (e) { return { content: [{ text: `${e.stack}` }] }; }",
            ["error-leak"],
        ),
        ("try { go(); } catch (e) { console.error(e.stack); throw e; }", []),
        ("try { go(); } catch (e) { return fail((e as Error).message); }", ["error-raw-exception"]),
        ("try { go(); } catch (e) { if (e instanceof Mine) return fail(e.message); }", []),
        ("throw new Error('Refused ' + process.env.SERVICE_TOKEN);", ["error-leak"]),
    ],
)
def test_typescript_handlers(repo, body, rules):
    repo.write("server.ts", TYPESCRIPT + script_tool(body))
    assert rules_in(repo.report("errors")) == rules


def test_low_level_dispatchers(repo):
    script = 'server.setRequestHandler(CallToolRequestSchema, async () => { throw Error("One"); });'
    repo.write("a.js", TYPESCRIPT + script + '\nfunction main() { throw new Error("Two"); }')
    repo.write("b.py", 'import mcp\n@app.call_tool()\ndef call(name):\n    raise KeyError("Three")')
    assert texts(repo.report("errors")) == ["One", "Three"]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", 'print("Working")\nif x:\n    print("Failed")\n    print(hint)\n    sys.exit(1)'),
        ("a.js", 'console.log("Working");\nif (x) { console.error("Failed"); process.exit(2); }'),
        (
            "a.sh",
            'echo "Working"\ncat <<END\necho "Error: quoted"\nEND\nx || { echo "Failed"; exit 1; }',
        ),
        ("a", '#!/bin/sh\necho "Error: logged" >> log\nx || die "Failed"'),
    ],
)
def test_a_skills_scripts(repo, name, source):
    repo.skill("forms")
    repo.write(f"skills/forms/scripts/{name}", source)
    repo.write(f"tools/scripts/{name}", source)
    [entry] = repo.report("errors")["errors"]
    assert (entry["path"], entry["text"][:6]) == (f"skills/forms/scripts/{name}", "Failed")


def test_a_scripts_trace_blocks_only_when_strict_and_its_secret_always(repo):
    repo.skill("forms")
    repo.write("skills/forms/scripts/a.py", "try: go()\nexcept Exception: traceback.print_exc()")
    assert rules_in(repo.report("errors"), "warning") == ["error-leak"]
    assert repo.run("errors", "--strict").status == 1
    repo.write("skills/forms/scripts/b.sh", 'echo "Error: $API_TOKEN was refused" >&2\nexit 1')
    assert repo.run("errors").status == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rows_keep_their_order(repo, encoding):
    rows = ["Failed", GOOD, "", "Failed", "TypeError: x is not a function"]
    lines = "\r\n\r\n".join(json.dumps({"Text": text, "type": "x"}) for text in rows)
    repo.write("messages.jsonl", lines.encode(encoding))
    report = repo.report("errors", "messages.jsonl")
    assert texts(report) == rows
    assert [entry["leak"] for entry in report["errors"]] == [False] * 4 + [True]


def test_a_bad_row_costs_only_itself_and_no_secret_is_printed(repo):
    token = "ghp_" + "Qm7Lp2Zr9Tb4" * 3
    repo.write("m.jsonl", f'{{"text": "Refused {token}"}}\n{{"text": \n{{"message": "x"}}\n')
    report = repo.report("errors", "m.jsonl")
    assert [finding["line"] for finding in findings_of(report, "file-invalid")] == [2, 3]
    assert findings_of(report, "error-leak")
    assert token not in json.dumps(report)


@pytest.mark.parametrize("name", ["broken.py", "notes.txt", "other.json"])
def test_a_named_file_that_cannot_be_read_is_reported(repo, name):
    repo.write(name, "def (")
    assert rules_in(repo.report("errors", name)) == ["file-invalid"]
    assert repo.report("errors")["findings"] == []


def test_traces_give_the_errors_of_mcp_tools_but_not_of_the_shell(repo):
    crash = 'Traceback (most recent call last):\n  File "a.py", line 1'
    events = []
    for tool in ("Bash", "mcp__rooms__book", "mcp__rooms__book"):
        events.append({"kind": "call", "tool": tool, "call_id": str(len(events)), "arguments": {}})
        events.append({"kind": "result", "call_id": events[-1]["call_id"], "text": crash})
        events[-1]["status"] = "error"
    repo.skill("forms")
    path = "skills/forms/evals/traces/run.jsonl"
    repo.write(path, "".join(json.dumps({"skillguard": 1, **event}) + "\n" for event in events))
    for paths in ([], [path]):
        [entry] = repo.report("errors", *paths)["errors"]
        assert (entry["tool"], entry["line"], entry["leak"]) == ("mcp__rooms__book", 4, True)
    assert (repo.run("errors").status, repo.run("errors", path).status) == (0, 1)
    repo.write("server.py", PYTHON + python_tool("return room"))
    assert repo.run("errors").status == 1


def test_only_a_new_leak_blocks_and_it_is_the_one_quoted(repo):
    old = caught('return "Old " + traceback.format_exc()')
    repo.write("server.py", PYTHON + python_tool(old))
    repo.commit()
    repo.write("server.py", "# Moved down.\n" + PYTHON + python_tool(old))
    assert repo.run("errors", "--base", "HEAD").status == 0
    repo.write("server.py", PYTHON + python_tool(old + "\n" + old.replace("Old", "New")))
    [finding] = repo.report("errors", "--base", "HEAD")["findings"]
    assert finding["new"]
    assert "`New " in finding["message"]


def test_the_text_report_shows_each_element(repo):
    repo.write("server.py", PYTHON + python_tool('raise ToolError("Booking failed")'))
    output = repo.run("errors").stdout
    assert "Recovery" in output
    assert "1 read, 0 with all four parts" in output


def test_no_parser_is_loaded_for_files_without_errors(repo):
    repo.skill("forms")
    repo.write("skills/forms/scripts/sum.js", "export const sum = (a, b) => a + b;")
    code = (
        "import sys; from skillguard.cli.main import main; main(['errors']);"
        "assert not {'tree_sitter', 'skillguard.features.errors.read'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=repo.path, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("body", "leaks"),
    [
        ("try { go() } catch ({ stack }) { return fail(stack) }", ["stack trace"]),
        ("try { go() } catch (e) { const { stack } = e; return fail(stack) }", ["stack trace"]),
        ("try { go() } catch (e) { return fail(util.inspect(e)) }", ["stack trace"]),
        ("return go().catch((e) => fail('Failed: ' + e.message))", ["exception"]),
        ("const { stack } = project; return fail(`No stack named ${stack}`)", []),
    ],
)
def test_an_exception_is_followed_through_patterns_and_promises(repo, body, leaks):
    repo.write("server.ts", TYPESCRIPT + script_tool(body))
    assert [entry["leaks"] for entry in repo.report("errors")["errors"]] == [leaks]


def test_the_exception_being_handled_is_raw_text(repo):
    repo.write("server.py", PYTHON + python_tool(caught('return f"Oh: {sys.exc_info()[1]}"')))
    assert wording_rules(repo.report("errors")) == ["error-raw-exception"]
