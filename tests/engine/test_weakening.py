"""No setting, and no edit to a test, can loosen the gate unseen."""

import json
from typing import get_args, get_origin

import pytest

from skillguard.core.settings import Option
from skillguard.engine.settings_parser import SettingsFile, table_names, table_type
from skillguard.files.decode import keys_of
from tests.evals_support import exchange, plant_runs
from tests.inventory_support import (
    BLOCKING,
    CASES,
    CRITERIA,
    QUERIES,
    RUNS,
    SCENARIOS,
    against_base,
    edit,
    failing_repository,
    said,
)

SETTINGS = [(table, field) for table in table_names() for field in table_type(table)._fields]


def hint_and_option(table, field):
    return get_args(table_type(table).__annotations__[field])[:2]


@pytest.mark.parametrize(("table", "field"), SETTINGS)
def test_every_setting_says_which_way_it_loosens(table, field):
    hint, option = hint_and_option(table, field)
    fitting = {"unchanged", "no-effect"}
    if get_origin(hint) is tuple:
        fitting |= {"more", "fewer", "narrower"}
    elif {hint, *get_args(hint)} & {int, float, bool}:
        fitting |= {"higher", "lower"}
    assert option.stricter in fitting, f"give Option(..., stricter=) one of {sorted(fitting)}"


@pytest.mark.parametrize(
    ("stricter", "old", "looser", "tighter"),
    [
        ("higher", 2, 1, 3),
        ("lower", 2, 3, 1),
        ("more", ("a",), ("b",), ("a", "b")),
        ("fewer", ("a",), ("b",), ()),
        ("narrower", ("a", "b"), (), ("a",)),
        ("unchanged", "auto", "lexical", "auto"),
    ],
)
def test_each_direction(stricter, old, looser, tighter):
    option = Option("", stricter=stricter)
    assert option.is_loosened(old, looser)
    assert not option.is_loosened(old, tighter)


HOUSE_RULE = '[[house-rules]]\nid = "no-x"\npattern = "x"\nmessage = "has x"\n'
# For each key outside the features' tables: the base's text, and a looser one.
LOOSER = {
    "exclude": ("", 'exclude = ["skills/"]'),
    "select": ("", 'select = ["safety"]'),
    "baseline": ("", 'baseline = "spare.json"'),
    "house_rules": (HOUSE_RULE, ""),
    "overrides": ("", '[[overrides]]\npaths = ["skills/"]\nlint = {extra-fields = ["x"]}'),
    "profile": ("", 'profile = "claude-code"'),
    "rules": ("", '[rules]\nquery-set-small = "info"'),
}


@pytest.mark.parametrize("key", sorted(set(keys_of(SettingsFile)) - {"version"}))
def test_every_other_key_is_watched(repo, key):
    before, after = LOOSER[key]
    repo.write("skills/broken/SKILL.md", "No frontmatter.\n")
    repo.run("baseline")
    (repo.path / "skillguard-baseline.json").rename(repo.path / "spare.json")
    repo.write("skillguard.toml", before)
    repo.commit()
    repo.write("skillguard.toml", after)
    assert said(against_base(repo), "gate-weakened")


@pytest.mark.parametrize(
    "settings",
    ['exclude = ["old/"]', '[[overrides]]\npaths = ["old/"]\nrules = {link-broken = "off"}'],
)
def test_moving_a_skill_to_where_the_gate_is_looser_counts(repo, settings):
    repo.write("skillguard.toml", settings)
    repo.skill("pdf")
    repo.commit()
    repo.git("mv", "skills", "old")
    [(_, message)] = said(against_base(repo), "gate-weakened")
    assert "`old/pdf/SKILL.md`" in message


def test_a_baseline_cannot_excuse_its_own_growth(repo):
    repo.write("skillguard.toml", BLOCKING)
    repo.skill("pdf")
    repo.commit()
    repo.skill("pdf", body="See [it](gone.md).\n")
    repo.run("baseline")
    path = "skillguard-baseline.json"
    baseline = json.loads(repo.read(path))
    entries = next(value for value in baseline.values() if isinstance(value, list))
    key = "the baseline accepts 2 more findings: `gate-weakened, link-broken`"
    entries.append({**entries[0], "path": path, "rule": "gate-weakened", "key": key})
    entries[-1]["severity"] = "error"
    repo.write(path, baseline)
    assert said(against_base(repo), "gate-weakened") == [(path, key)]


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (SCENARIOS, "answer:", "known_failure: later, answer:", "excused by `known_failure`"),
        (SCENARIOS, "Sunday", "'No'", "no longer demands that the answer contains `Sunday`"),
        (QUERIES, "true", "false", "no longer demands that it fires; 4 more queries here too"),
        (CASES, ", expect: {text: pong}", "", "no longer demands that the text contains `pong`"),
        (CRITERIA, "approved", "draft", "`AC-1` no longer demands a test"),
    ],
)
def test_a_milder_test_counts(repo, path, old, new, message):
    failing_repository(repo, BLOCKING)
    edit(repo, path, old, new)
    report = against_base(repo)
    [(where, text)] = said(report, "gate-weakened")
    assert (where, report["verdict"]) == (path, "no-go")
    assert text.endswith(message)


def test_a_stricter_test_does_not(repo):
    failing_repository(repo, BLOCKING)
    edit(repo, SCENARIOS, "answer: Sunday", "answer: {contains: Sunday, excludes: Monday}")
    assert said(against_base(repo), "gate-weakened") == []


def test_deleting_the_runs_that_failed_counts(repo):
    failing_repository(repo)
    repo.write(RUNS, "".join(row for row in repo.read(RUNS).splitlines(True) if '"No"' not in row))
    [(_, message)] = said(against_base(repo), "gate-weakened")
    assert message.endswith("no longer demands recorded run 2, recorded run 3")


def test_an_excluded_constraint_counts(repo):
    failing_repository(repo)
    path = "skills/deploy/evals/constraints.yaml"
    repo.write(path, "exclude:\n- {text: git stash, reason: rare}\n")
    message = "the skill is now excused by the exclusion `git stash`"
    assert said(against_base(repo), "gate-weakened") == [(path, message)]


def test_an_easier_request_counts_even_if_it_is_recorded_again(repo):
    failing_repository(repo)
    edit(repo, CASES, "tool: ping,", "tool: ping, arguments: {size: 900},")
    repo.commit()
    edit(repo, CASES, "900", "1")
    edit(repo, SCENARIOS, "query: When", "query: Say Sunday")
    plant_runs(repo.path, {"hours": [[exchange("Sunday")]] * 3}, SCENARIOS)
    assert [message for _, message in said(against_base(repo), "gate-weakened")] == [
        "the scenario `hours` no longer demands an answer to `When`",
        'the server case `ping` no longer demands the argument `{"size": 900}`',
    ]
