"""Routing follows what each client lists."""

import pytest

from skillguard.features.triggers.index import LexicalIndex
from skillguard.features.triggers.listing import Listed
from skillguard.features.triggers.recorded_staleness import Surroundings
from tests.support import DESCRIPTION, findings_of, rules_in

EXPLICIT_ONLY = "policy:\n  allow_implicit_invocation: false\n"
ASK = "complete a PDF form from a table of values"


def fires(repo, *flags):
    return any(match["fired"] for match in repo.report("route", ASK, *flags)["route"]["matches"])


def with_queries(repo, name, under):
    queries = [{"query": f"{ASK} {number}", "should_trigger": True} for number in range(20)]
    queries += [{"query": f"write poem {number}", "should_trigger": False} for number in range(20)]
    repo.write(f"{under}/{name}/evals/trigger_eval.json", queries)
    return repo.skill(name, under=under)


@pytest.mark.parametrize(
    ("folder", "manual", "explicit_only"),
    [
        (".claude", False, True),
        (".github", False, True),
        (".agents", True, False),
        (".gemini", True, True),
        (".opencode", True, True),
    ],
)
def test_only_the_clients_own_switch_stops_a_skill_firing(repo, folder, manual, explicit_only):
    repo.skill("pdf-forms", extra="disable-model-invocation: true", under=f"{folder}/skills")
    assert fires(repo) == manual
    repo.skill("pdf-forms", under=f"{folder}/skills")
    repo.write(f"{folder}/skills/pdf-forms/agents/openai.yaml", EXPLICIT_ONLY)
    assert fires(repo) == explicit_only


@pytest.mark.parametrize("policy", ["policy: [", "policy: off", "- policy", ""])
def test_a_policy_that_cannot_be_read_hides_nothing(repo, policy):
    repo.skill("pdf-forms", under=".agents/skills")
    repo.write(".agents/skills/pdf-forms/agents/openai.yaml", policy)
    assert fires(repo)


def test_turning_off_codexs_switch_is_new_against_the_base(repo):
    with_queries(repo, "pdf-forms", ".agents/skills")
    base = repo.commit()
    repo.write(".agents/skills/pdf-forms/agents/openai.yaml", EXPLICIT_ONLY)
    report = repo.report("check", "--base", base)
    for rule in ("skill-turned-off", "skill-not-routable"):
        [found] = findings_of(report, rule)
        assert found["new"]
        assert "agents/openai.yaml" in found["message"]


def test_a_skill_for_codex_alone_is_estimated_by_its_name(repo):
    with_queries(repo, "helper", ".agents/skills")
    assert fires(repo)
    assert not fires(repo, "--profile", "codex")
    assert "listed-by-name" in rules_in(repo.report("triggers"), "info")
    repo.write("skillguard.toml", "triggers.gate-estimates = true\n")
    [missed] = findings_of(repo.report("triggers", "--profile", "codex"), "trigger-recall")
    assert (missed["line"], "only the name" in missed["help"]) == (2, True)


def test_a_description_that_is_not_listed_makes_no_recording_stale():
    def surroundings(name, text, is_by_name):
        rival = Listed("b", "pdf-pages", DESCRIPTION, is_by_name)
        return Surroundings(LexicalIndex([Listed("a", name, text, is_by_name), rival]))

    then = surroundings("pdf-forms", DESCRIPTION, True).context("a")
    assert surroundings("pdf-forms", "Other words.", True).change_since("a", then) is None
    assert surroundings("forms", DESCRIPTION, True).change_since("a", then)
    with_descriptions = surroundings("pdf-forms", DESCRIPTION, False).context("a")
    assert surroundings("pdf-forms", DESCRIPTION, True).change_since("a", with_descriptions) is None


@pytest.mark.parametrize(
    ("folder", "count", "setting", "severities"),
    [
        (".claude", 4, None, []),
        (".claude", 60, None, ["info"]),
        (".claude", 80, None, ["warning"]),
        (".claude", 80, 40_000, []),
        (".github", 36, None, []),
        (".github", 40, None, ["warning"]),
        (".github", 40, 20_000, ["warning"]),
        (".agents", 80, None, []),
        (".gemini", 120, None, []),
    ],
)
def test_each_client_has_its_own_budget(repo, folder, count, setting, severities):
    for number in range(count):
        repo.skill(f"task-{number}", f"w{number:03} " * 60, under=f"{folder}/skills")
    if setting:
        repo.write("skillguard.toml", f"triggers.listing-budget = {setting}\n")
    found = findings_of(repo.report("triggers"), "listing-over-budget")
    assert [finding["severity"] for finding in found] == severities
