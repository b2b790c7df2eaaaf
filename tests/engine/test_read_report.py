import json

import pytest

from skillguard.core.finding import FILE_INVALID
from skillguard.core.problems import BadFile
from skillguard.engine.read_report import read_report
from tests.github_support import made_up_report

REPORT = made_up_report(FILE_INVALID.at("a/SKILL.md", 3, "it is bröken"))
TEXT = json.dumps(REPORT, indent=2, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_reads_as_powershell_saves_it_too(repo, encoding):
    path = repo.write("report.json", TEXT.replace("\n", "\r\n").encode(encoding))
    assert read_report(str(path)) == REPORT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (TEXT[:200], "JSON"),
        ("[" * 100_000, "nests"),
        ("[]", "not a skillguard report"),
        ('{"schema": 2}', "is newer"),
        ('{"schema": 1}', "is incomplete"),
        (TEXT.replace('"line": 3', '"line": "3) [x](y"'), "findings.0.line"),
        (TEXT.replace('"line": 3', '"line": 1' + "0" * 400), "too large"),
        (TEXT.replace('"rule": "file-invalid"', '"rule": "other"'), "not listed"),
        (TEXT.replace("a/SKILL.md", "../../other/repository"), "leads out"),
        (json.dumps({**REPORT, "shard": [3, 2]}), "from 1 to N"),
    ],
    ids=range(11),
)
def test_anything_else_is_refused_with_its_cause(repo, text, cause):
    with pytest.raises(BadFile, match=cause):
        read_report(str(repo.write("report.json", text)))


def test_a_link_out_of_the_artifact_is_not_followed(repo, tmp_path):
    (outside := tmp_path / "outside.json").write_text(TEXT, encoding="utf-8")
    (link := repo.path / "report.json").symlink_to(outside)
    with pytest.raises(BadFile, match="leads out"):
        read_report(str(link))
