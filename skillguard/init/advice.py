"""What is left for the user to do after `init`, most needed first."""

from collections.abc import Collection, Iterator, Sequence

from skillguard.files.worktree import WorkTree
from skillguard.init.criteria import criteria_steps
from skillguard.init.plan import Setup, Step
from skillguard.subjects.traces.find import find_traces


def next_steps(setup: Setup, steps: Sequence[Step], parts: Collection[str]) -> Iterator[str]:
    written = {step.part for step in steps if step.action in ("create", "update")}
    if not setup.top.exists(".git"):
        yield "Run `git init`: the hook and the workflow need a repository."
    if ignored := _ignored_by_git(setup, steps):
        more = f" and {len(ignored) - 1} more" if ignored[1:] else ""
        yield (
            f"Git ignores {ignored[0]}{more}. Change .gitignore or use `git add --force`: "
            "neither CI nor `skillguard triggers` sees an ignored file."
        )
    if "hooks" in written:
        yield _hook_step(setup) + _hook_caveat(setup)
    if "workflow" in written:
        yield from _workflow_steps(setup)
    if "baseline" in written:
        yield "List the old faults with `skillguard check --no-baseline`; `lint --fix` mends some."
    if "queries" in written:
        yield "Review the draft queries, then make them count: `skillguard triggers --accept`."
    if "tools" in written:
        yield (
            "Finish the draft server cases as their first lines say, and save the tool list: "
            '`skillguard server snapshot --server "COMMAND"`.'
        )
    if "traces" in written:
        yield (
            "Use your agent, then keep a run: `skillguard log --list`, and `skillguard scrub`. "
            "The logs hold your prompts, so git ignores them."
        )
    elif parts == {"traces"} and _lacks_traces(setup, steps):
        yield "For coverage, log your agent's runs: `skillguard init --log claude-code`."
    if "workflow" in written and setup.workspace.skill_paths:
        yield "See whether a skill fires, is followed and helps: `skillguard test SKILL`."
    if "criteria" in parts:
        yield from criteria_steps(setup.workspace, asked_for=len(parts) == 1)


def _ignored_by_git(setup: Setup, steps: Sequence[Step]) -> list[str]:
    """An agent's settings are the user's own, and often ignored on purpose."""
    tree = WorkTree(setup.top.root)
    created = (step.path for step in steps if step.action == "create" and step.part != "traces")
    return [path for path in created if tree.exists(path) and not tree.lists(path)]


def _hook_step(setup: Setup) -> str:
    # Husky sets core.hooksPath, and `pre-commit install` then refuses.
    if setup.top.exists(".husky"):
        return "Add the line `pre-commit run` to .husky/pre-commit, so that each commit is checked."
    return "Run `pre-commit install`, so that each commit is checked."


def _hook_caveat(setup: Setup) -> str:
    if setup.source is None:
        return " This copy has no git source, so the hook needs skillguard on PATH."
    if setup.source.is_local:
        return " The hook names a local clone: before sharing it, put skillguard's URL in `repo:`."
    return ""


def _workflow_steps(setup: Setup) -> Iterator[str]:
    if setup.source is None or setup.source.is_local:
        revision = "" if setup.source else ", and SKILLGUARD_REV to its commit"
        yield (
            "GitHub cannot reach this copy of skillguard. Push it somewhere public, and set the "
            f"repository variable SKILLGUARD_SOURCE to its git URL{revision}. "
            "The workflow fails until then."
        )
    yield "Commit the new files, and make the `skillguard` job a required check."


def _lacks_traces(setup: Setup, steps: Sequence[Step]) -> bool:
    asked = any(step.part == "traces" for step in steps)
    return bool(setup.workspace.skill_paths) and not asked and not find_traces(setup.workspace)
