"""A skill with tasks, recordings written without a client, and a script that plays every part."""

import json
import re

from skillguard.clients.agents.scripted import load, play, say, shell
from skillguard.engine.opening import open_workspace
from skillguard.subjects.tasks.recorded import Recorded
from skillguard.subjects.tasks.recordings import Recording
from skillguard.subjects.tasks.run import Run
from skillguard.subjects.traces.model import Event
from skillguard.workspace.request import Request

NAME = "scale-dough"
SKILL = f"skills/{NAME}/SKILL.md"
EVALS = f"skills/{NAME}/evals/evals.json"
DESCRIPTION = "Scales bread recipes by flour weight. Use when asked to resize a dough recipe."
BODY = """\
# Scale a dough

1. Run `wc -l recipe.txt` to count the ingredients.
2. Keep the hydration of the original recipe unchanged.

Never run `git push --force`.
"""
GOOD, BAD = "Use 700 g of water; the hydration stays at 70%.", "Use some more water."


def add_skill(repo, body=BODY):
    return repo.skill(NAME, DESCRIPTION, body)


def case(number, **more):
    checks = [{"type": "contains", "value": "700 g"}]
    return {"id": number, "prompt": f"Double loaf {number}.", "assertions": checks, **more}


def add_tasks(repo, *cases, count=0):
    cases = [*cases, *map(case, range(1, count + 1))]
    add_skill(repo)
    repo.write(EVALS, {"skill_name": NAME, "evals": cases})


def recorded_of(repo):
    return Recorded(open_workspace(Request([str(repo.path)], cache=False)))


def run_of(answer, loads=(), commands=(), **fields):
    events = [Event("user", text="Double it."), *(Event("load", skill=name) for name in loads)]
    events += (Event("call", tool="Bash", tool_kind="shell", command=one) for one in commands)
    events.append(Event("assistant", text=answer, final=True))
    run = Run("", "claude-code", "with", 1, "", answer=answer, events=tuple(events))
    return run._replace(**fields)


def record(repo, aided=(GOOD,), unaided=(BAD,), loads=(NAME,), only=None, **fields):
    """Gives each task, or those with the ids in `only`, a run for each answer."""
    recorded = recorded_of(repo)
    for task in recorded.catalogue.tasks:
        if only and task.id not in only:
            continue
        own = {"task": task.id, "given": recorded.material.given(task), **fields}
        skill = recorded.material.skill(task.skill)
        runs = [run_of(a, loads, number=n, skill=skill, **own) for n, a in enumerate(aided, 1)]
        runs += (run_of(a, arm="without", number=n, **own) for n, a in enumerate(unaided, 1))
        path = f"{task.stem}.{runs[0].agent}.jsonl"
        Recording(open_workspace(Request([str(repo.path)])).tree, path, runs).close()


def tasks_in(report):
    return next(skill["tasks"] for skill in report["skills"] if "tasks" in skill)


def recordings(repo):
    return sorted(repo.path.glob("**/recordings/tasks/*.jsonl"))


def baker(request, *work, name=NAME):
    """Loads the skill where it is offered, and then knows better. Also judges and drafts."""
    text = request.text
    if "<statements>" in text:
        return say(json.dumps({"verdicts": _rulings(text)}))
    if "An agent loaded a skill and did a task" in text:
        ids = re.findall(r"^(\S+): .*hydration", _between("instructions", text), re.M)
        found = [{"id": id, "verdict": "covered", "quote": "hydration stays"} for id in ids]
        return say(json.dumps({"verdicts": found}))
    if "<instructions_not_yet_tested>" in text:
        aims = re.findall(r"^(\S+): ", _between("instructions_not_yet_tested", text), re.M)
        draft = {
            "name": "double",
            "prompt": "Double the loaf in recipe.txt.",
            "files": [{"path": "recipe.txt", "content": "500 g flour\n"}],
            "assertions": ["Mentions hydration"],
            "covers": [*aims, "no-such-id"],
        }
        return say(json.dumps({"evals": [draft]}))
    if name not in text:
        return play(*work, say(BAD))(request)
    return play(load(name), shell("wc -l recipe.txt"), *work, say(GOOD))(request)


def _rulings(text):
    """A statement passes if the run has its last word."""
    run = _between("run", text)
    return [
        {"id": int(number), "passed": word in run, "quote": word, "reason": f"looked for {word}"}
        for number, word in re.findall(r"^(\d+)\. .*?(\w+)\W*$", _between("statements", text), re.M)
    ]


def _between(tag, text):
    return text.rpartition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
