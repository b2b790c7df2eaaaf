import json
import tomllib

import jsonschema
import pytest

from skillguard.engine.registry import RESERVED_IDS, all_rules
from tests.support import PROJECT, rules_in, skill_text

SETTINGS = """
exclude = ["vendor/"]
[rules]
name-mismatch = "warning"
[[overrides]]
paths = ["skills/old-*/"]
profile = "claude-code"
rules = { name-mismatch = "off" }
lint = { max-body-lines = 1 }
"""


def test_overrides_apply_by_path(repo):
    for folder in ("skills/new", "skills/old-one", "vendor/x"):
        repo.write(f"{folder}/SKILL.md", skill_text(folder.replace("/", "-")))
    repo.write("skillguard.toml", SETTINGS.replace("\n", "\r\n").encode("utf-8-sig"))
    report = repo.report("lint")
    assert [(f["path"], f["rule"], f["severity"]) for f in report["findings"]] == [
        ("skills/new/SKILL.md", "name-mismatch", "warning"),
        ("skills/old-one/SKILL.md", "body-too-long", "warning"),
    ]
    assert [skill["profile"] for skill in report["skills"]] == ["spec", "claude-code"]


def test_pyproject_and_config_flag(repo, tmp_path):
    repo.skill("pdf", body="")
    repo.write("pyproject.toml", '[tool.skillguard.rules]\nbody-empty = "error"')
    assert repo.run("lint").status == 1
    (tmp_path / "other.toml").write_text('rules.body-empty = "off"')
    assert repo.report("lint", "--config", tmp_path / "other.toml")["findings"] == []


def test_select_and_ignore(repo):
    repo.skill("pdf", description="A helpful skill", body="")
    assert rules_in(repo.report("lint", "--select", "descriptions")) == ["description-no-purpose"]
    assert rules_in(repo.report("lint", "--ignore", "description-no-purpose")) == ["body-empty"]
    assert "Did you mean 'body-empty'" in repo.run("lint", "--select", "body-emty").stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("exclud = []", "Did you mean 'exclude'?"),
        ("[lint]\nmax-body-line = 3", "Did you mean 'max-body-lines'?"),
        ('[lint]\nmax-body-lines = "3"', "whole number"),
        ("[lint]\nmax-similarity = 80", "from 0.5 to 1"),
        ("[lint]\nmax-similarity = nan", "from 0.5 to 1"),
        ('[rules]\nname-mismach = "off"', "Did you mean 'name-mismatch'?"),
        ('[rules]\nname-mismatch = "warn"', "error, warning, info, off"),
        ("[[overrides]]\nprofile = 'spec'", "has no paths"),
        ("[[house-rules]]\nid = 'a'\npattern = '('\nmessage = 'm'", "not a regular expression"),
        pytest.param(
            f"[[house-rules]]\nid = 'a'\npattern = '{'(' * 2000}'\nmessage = 'm'",
            "not a regular expression",
            id="deep pattern",
        ),
        (
            "select = [\n]\n\n[lint]\nextra-sentinels = [\n1,\n]",
            "toml:5: 'lint.extra-sentinels' is 1",
        ),
        ("version = 2", "Upgrade"),
        ("[lint", "not valid TOML"),
    ],
)
def test_a_mistake_stops_the_run(repo, text, words):
    repo.write("skillguard.toml", text)
    result = repo.run("lint")
    assert result.status == 2
    assert "skillguard.toml" in result.stderr
    assert words in result.stderr


def test_schema_agrees_with_the_parser():
    schema = json.loads((PROJECT / "docs/schemas/settings.schema.json").read_text())
    jsonschema.validate(tomllib.loads(SETTINGS), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"lint": {"max-body-line": 3}}, schema)


def test_a_house_rule_may_have_the_id_of_any_rule_but_the_first_lint_rules(repo):
    house = "[[house-rules]]\nid = '{}'\npattern = 'fields'\nmessage = 'ours'\n"
    repo.skill("pdf")
    free = all_rules().keys() - set(RESERVED_IDS.split())
    repo.write("skillguard.toml", "".join(map(house.format, free)))
    assert {f["rule"] for f in repo.report("lint")["findings"] if "ours" in f["message"]} == free
    repo.write("skillguard.toml", house.format("link-broken"))
    assert "has a built-in id" in repo.run("lint").stderr
