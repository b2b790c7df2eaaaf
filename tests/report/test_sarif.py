import gzip
import json
import os
from pathlib import Path

import jsonschema
import pytest

from skillguard.core.finding import FILE_INVALID, Gap
from skillguard.report import sarif
from skillguard.report.line_hashes import line_hashes
from skillguard.report.sarif import render_sarif
from tests.github_support import broken_skill, made_up_report

MIXED = made_up_report(
    FILE_INVALID.at("a/SKILL.md", 2, "a note", severity="info")._replace(new=False),
    FILE_INVALID.at("b c/100%:\udcff#.md", 9, "see [here](https://example.invalid) {0}"),
    gaps=[Gap("triggers", "no queries", "skillguard init", ("a/SKILL.md",))],
)


def run_of(report, prefix=""):
    (run,) = json.loads(render_sarif(report, prefix))["runs"]
    return run


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA names no schema file")
@pytest.mark.parametrize("report", [MIXED, made_up_report()])
def test_it_is_valid_under_the_standards_schema(report):
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text(encoding="utf-8"))
    log = json.loads(render_sarif(report))
    jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
    log["runs"][0]["results"].append({"level": "info"})
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(log, schema)


def test_results_come_worst_first_with_their_place_and_rule():
    run = run_of(MIXED, "agents/")
    error, note = run["results"]
    assert (error["level"], note["level"], note["baselineState"]) == ("error", "note", "unchanged")
    place = error["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "agents/b%20c/100%25%3A%FF%23.md"
    assert place["region"] == {"startLine": 9}
    assert run["tool"]["driver"]["rules"][error["ruleIndex"]]["id"] == error["ruleId"]
    assert error["message"]["text"].startswith(r"see \[here\](https://example.invalid) {{0}}")
    assert "no queries" in str(run["invocations"])


def test_a_fingerprint_survives_moved_lines(repo):
    def result():
        results = json.loads(repo.run("lint", "--format", "sarif").stdout)["runs"][0]["results"]
        return results[0]["partialFingerprints"]["skillguard/v1"], results[0]["locations"]

    ((path, text),) = broken_skill("pdf").items()
    repo.write(path, text)
    fingerprint, place = result()
    repo.write(path, text.replace("---\n", "---\nlicense: MIT\n", 1))
    assert result()[0] == fingerprint
    assert result()[1] != place


def test_the_line_hash_is_the_one_that_githubs_upload_step_works_out(repo):
    # Values that github/codeql-action publishes for an empty file and for four short lines.
    assert line_hashes(b"", 1) == ["c129715d7a2bc9a3:1"]
    assert line_hashes(b"a\r\n b\rc\n\td", 2) == ["271789c17abda88f:1", "54703d4cd895b18:1"]
    assert line_hashes(b"again\n" * 50, 2)[1].endswith(":2")
    ((path, text),) = broken_skill("pdf").items()
    repo.write(path, text)
    (result,) = json.loads(repo.run("lint", "--format", "sarif").stdout)["runs"][0]["results"]
    expected = line_hashes(text.encode(), 2)[1]
    assert result["partialFingerprints"]["primaryLocationLineHash"] == expected


def test_an_older_error_is_no_error_and_a_safety_finding_is_a_security_alert():
    rule = FILE_INVALID._replace(id="secret", group="safety")
    run = run_of(made_up_report(rule.at("a.md", 1, "a key")._replace(new=False)))
    assert run["results"][0]["level"] == "warning"
    assert run["tool"]["driver"]["rules"][0]["properties"]["security-severity"] == "8.0"


def test_githubs_limits_cost_the_least_severe_results():
    notes = [
        FILE_INVALID.at(f"{n}.md", n, f"{n}", severity="info") for n in range(sarif.MAX_RESULTS)
    ]
    text = render_sarif(made_up_report(*notes, FILE_INVALID.at("z.md", 1, "the error")))
    (run,) = json.loads(text)["runs"]
    assert (len(run["results"]), run["results"][0]["level"]) == (5_000, "error")
    assert "left out" in str(run["invocations"])
    assert len(gzip.compress(text.encode(), 1)) < 10_000_000
