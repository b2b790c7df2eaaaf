"""The profiles and budgets that are kept by hand, against what the pinned clients do."""

from collections import Counter

import pytest

from skillguard.clients.agents.find import find_agent
from skillguard.clients.agents.probe import probing
from skillguard.features.triggers.gates import listing as budgets
from skillguard.files.worktree import WorkTree
from skillguard.workspace.skills import read_skill
from tests.odd_skills import ODD_SKILLS, write_odd_skills
from tests.real_clients import every_client
from tests.support import Repo

FOLDERS = {
    "claude-code": ".claude/skills",
    "codex": ".agents/skills",
    "gemini": ".gemini/skills",
    "opencode": ".opencode/skills",
    "copilot": ".github/skills",
}
# These block under every profile, since the author cannot see that another client drops the skill.
POLICY = {"yaml-invalid", "duplicate-key", "file-encoding"}
# Rules that say nothing about loading, and so cannot excuse a miss.
BESIDE_THE_POINT = {"name-mismatch", "description-no-when", "description-no-purpose", "body-empty"}
# Meant to be left out: the first is part of another skill, and the second waits for its files.
NOT_A_SURPRISE = {"plain/inner": set(FOLDERS), "paths": {"claude-code"}}


def shown(listed, kind):
    """The description, or None if the skill is not listed."""
    files = tuple(f"/{above}/{ODD_SKILLS[kind].path}" for above in ("skills", "vendor"))
    found = (
        one for one in listed if one.file.endswith(files) or (one.name, one.file) == (kind, "")
    )
    return next((" ".join(one.description.split()) for one in found), None)


def outcome(client, kind, text, skill, findings):
    odd = ODD_SKILLS[kind]
    errors = {one["rule"] for one in findings if one["severity"] == "error"}
    told = {one["rule"] for one in findings if one["severity"] != "info"} - BESIDE_THE_POINT
    if text is None and not skill.model_invocable:
        return "agree"
    if text is None or odd.meant not in text or odd.is_manual:
        return "agree" if told or client in NOT_A_SURPRISE.get(kind, ()) else "miss"
    if not skill.model_invocable:
        return "miss"
    # Of two namesakes the client lists either, so the error is on both.
    if errors - POLICY - {"duplicate-name"}:
        return "false block"
    return "policy" if errors & POLICY else "agree"


@every_client
def test_lint_neither_misses_nor_falsely_blocks_an_odd_skill(real_clients, client):
    agent = find_agent(client)
    if client == "codex":
        agent.command = [*agent.command, "--disable", "omit_skill_descriptions"]
    with probing(agent, "", 120) as probe:
        repo = Repo(probe.place.project)
        write_odd_skills(repo.path, FOLDERS[client])
        listed = probe.look().listed
        findings = repo.report("lint", "--profile", client)["findings"]
        outcomes = {}
        for kind, odd in ODD_SKILLS.items():
            path = f"{'vendor' if odd.link == kind else FOLDERS[client]}/{odd.path}"
            skill = read_skill(WorkTree(str(repo.path)), path, client)
            own = [one for one in findings if one["path"] == path]
            outcomes[kind] = outcome(client, kind, shown(listed, kind), skill, own)
    print(client, dict(Counter(outcomes.values())))
    assert {kind: said for kind, said in outcomes.items() if said not in ("agree", "policy")} == {}
    twins = [one["severity"] for one in findings if one["rule"] == "duplicate-name"]
    keeps_both = None not in (shown(listed, "twin-a"), shown(listed, "twin-b"))
    assert set(twins) == {"warning" if keeps_both else "error"}


@pytest.mark.parametrize(
    ("client", "model", "budget", "count", "length"),
    [
        ("claude-code", "", budgets.CLAUDE_CODE, 52, 450),
        ("claude-code", "claude-sonnet-4-5", budgets.CLAUDE_CODE_200K, 14, 110),
        ("copilot", "", budgets.COPILOT, 30, 450),
        ("codex", "", budgets.CODEX, 520, 50),
    ],
    ids=["claude-code", "claude-code-200k", "copilot", "codex"],
)
def test_a_budget_holds_as_many_skills_as_the_client_does(
    real_clients, client, model, budget, count, length
):
    with probing(find_agent(client), model, 120) as probe:
        repo, text = Repo(probe.place.project), "t" * length
        paths = [repo.skill(f"task-{n:03}", text, under=FOLDERS[client]) for n in range(count)]
        ours = [one for one in probe.look().listed if one.name.startswith("task-")]
        expected = budget.room // budget.size(read_skill(WorkTree(str(repo.path)), paths[0]))
    kept = sum(client == "codex" or one.description == text for one in ours)
    print(budget.client, kept, expected)
    assert kept < count
    assert abs(kept - expected) <= max(1, expected / 100)
