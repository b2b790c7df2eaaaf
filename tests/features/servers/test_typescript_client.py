"""A result fits its output schema here exactly when the official TypeScript client takes it."""

import json
import random
import subprocess

from skillguard.clients.mcp.model import CallResult
from skillguard.features.servers.model import Case
from skillguard.features.servers.results import flaws_in
from skillguard.subjects.tools.entry import tool_from_entry
from tests.server_support import flag, peer, run_cases, scripted, tool

CLIENT = """
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = JSON.parse(process.argv[1]);
const client = new Client({ name: "reference", version: "1" });
await client.connect(new StdioClientTransport({ command, args }));
const taken = [];
for (const [cursor, results] of JSON.parse(readFileSync(process.argv[2], "utf8")).entries()) {
  const listed = await client.listTools({ cursor: String(cursor) }).catch(() => null);
  for (const result of results) {
    const call = { name: "t", arguments: result };
    taken.push(Boolean(listed && await client.callTool(call).catch(() => null)));
  }
}
await client.close();
console.log(JSON.stringify(taken));
"""
ECHO = "call = lambda name, arguments: arguments"
FORMATS = {
    "date": ["2031-04-05", "2031-02-29", "2032-02-29", "5 April"],
    "time": ["06:07:08Z", "06:07:08", "23:59:60Z", "22:59:60-01:00", "06:07:08.5+0530"],
    "date-time": ["2031-04-05T06:07:08Z", "2031-04-05 06:07:08+02:00", "2031-04-05T06:07:08"],
    "iso-date-time": ["2031-04-05T06:07:08"],
    "duration": ["P1DT2H", "P3W", "PT", "P1.5D"],
    "uri": ["https://example.com/a?b=c#d", "urn:a:b", "/a/b", "file:///a b", "http://[::1]:8/é"],
    "uri-reference": ["../a?b#c", "a b", ""],
    "uri-template": ["kiln://{id}/log{?from,to}", "a{"],
    "url": ["https://example.com/a", "example.com", "http://172.16.0.1:80", "ftp://192.0.2.1"],
    "email": ["ada.l@example.com", "ada@localhost", "Ada <a@example.com>"],
    "hostname": ["a-b.example.com", "a_b.example"],
    "ipv4": ["192.0.2.1", "192.0.2.01"],
    "ipv6": ["2001:db8::1", "::ffff:192.0.2.1"],
    "uuid": ["123e4567-e89b-12d3-a456-426614174000", "123e4567e89b12d3a456426614174000"],
    "json-pointer": ["/a/~0b", "a"],
    "relative-json-pointer": ["1/a", "0#"],
    "byte": ["a2lsbg==", "a2lsbg"],
    "int32": [7, 2**31, 1.5, "7"],
    "int64": [2**40, 0.5],
    "path": ["not known"],
}
PATTERNS = {
    r"^\p{L}+$": ["Zoë", "Z0"],
    r"^(?<year>\d{4})-\k<year>$": ["2031-2031", "2031-2032"],
    r"^\d+$": ["12", "١٢", "12\n"],
    r"^\w+$": ["a_b", "é"],
    r"^.$": ["🔥", "\r"],
    r"^[^]$": ["\n"],
    r"^\u{1F525}$": ["🔥"],
    r"^(?P<word>a)$": ["a", None],
    r"(?i)^a$": ["A"],
    r"^a\-b\Z": ["a-b"],
}
BY_KEY = {"patternProperties": {r"^\p{Lu}": {"type": "integer"}}, "additionalProperties": False}


def spoilt(values, pick):
    """The values, and each text with one character dropped, doubled or replaced."""
    yield from values
    for text in (value for value in values * 6 if isinstance(value, str) and value):
        at = pick.randrange(len(text))
        yield text[:at] + pick.choice(["", text[at] * 2, *"09 :-./%Z"]) + text[at + 1 :]


def result_of(value, is_error=False):
    content = [{"type": "text", "text": "done"}]
    return {"content": content, "structuredContent": {"v": value}, "isError": is_error}


def test_formats_and_patterns_agree(tmp_path):
    folder = peer("node_modules/@modelcontextprotocol/sdk").parents[2]
    pick = random.Random(1)
    trials = [
        *(({"format": name}, list(map(result_of, spoilt(v, pick)))) for name, v in FORMATS.items()),
        *(({"pattern": source}, list(map(result_of, v))) for source, v in PATTERNS.items()),
        (BY_KEY, list(map(result_of, [{"É": 1}, {"É": "1"}, {"é": 1}]))),
        ({"type": "integer"}, [result_of(1, True), result_of("1", True)]),
    ]
    tools = [tool("t", outputSchema={"type": "object", "properties": {"v": s}}) for s, _ in trials]
    server = scripted(tmp_path, ECHO + "\npage = lambda at: {'tools': [TOOLS[int(at)]]}", tools)
    sent_file = tmp_path / "results.json"
    sent_file.write_text(json.dumps([results for _, results in trials]))
    reference = subprocess.run(
        ["node", "--input-type=module", "-e", CLIENT, json.dumps(server), sent_file],
        cwd=folder,
        capture_output=True,
        text=True,
        check=True,
    )
    ours = []
    for listed, (schema, results) in zip(tools, trials, strict=True):
        for sent in results:
            result = CallResult(tuple(sent["content"]), sent["structuredContent"], sent["isError"])
            case = Case("c", "t", {}, error="any" if result.is_error else None)
            flaws = list(flaws_in(result, case, tool_from_entry(listed, "")))
            ours.append((schema, result.structured["v"], not flaws))
    theirs = json.loads(reference.stdout)
    assert [mine for mine, taken in zip(ours, theirs, strict=True) if mine[2] != taken] == []
    assert min(theirs.count(True), theirs.count(False)) > 50


def test_a_format_and_a_pattern_through_a_server(repo, tmp_path):
    fields = {"v": {"type": "string", "format": "date", "pattern": r"^\p{Nd}"}}
    listed = tool("t", outputSchema={"type": "object", "properties": fields})
    cases = ({"tool": "t", "arguments": result_of(day)} for day in ("2031-04-05", "2031-04-31"))
    report, statuses = run_cases(repo, flag(scripted(tmp_path, ECHO, [listed])), *cases)
    assert statuses == ["passed", "failed"]
    assert "format date does not allow" in report["servers"][0]["cases"][1]["problems"][0]
