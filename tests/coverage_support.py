"""Skills and runs for the coverage tests."""

import json
import textwrap

from skillguard.subjects.constraints.extract import extract_from_markdown
from skillguard.subjects.constraints.model import Constraint

DEPLOY = """
# Deploy

## Steps

1. Run `make build` first.
2. Run `python scripts/upload.py --dry-run` to check the bundle.
3. If the tests fail, run `git stash` and stop.
4. Write the release id to `out/release.txt`.

## MUST NOT

- Run `git push --force`.
"""


def extracted(markdown):
    return extract_from_markdown(textwrap.dedent(markdown).lstrip("\n"))


def constraints_in(markdown):
    return [found for found in extracted(markdown) if isinstance(found, Constraint)]


def user(text):
    return [{"kind": "user", "text": text}]


def load(skill="deploy"):
    return [{"kind": "load", "skill": skill}]


def says(text, final=True):
    return [{"kind": "assistant", "text": text, "final": final}]


def call(tool, result="ok", status="ok", **arguments):
    return [
        {"kind": "call", "tool": tool, "arguments": arguments},
        {"kind": "result", "text": result, "status": status},
    ]


def shell(command, result="ok", status="ok"):
    return call("Bash", result, status, command=command)


def outcome(passed):
    return [{"kind": "outcome", "status": "ok" if passed else "error"}]


def trace(*steps):
    """A log in skillguard's own format."""
    lines = []
    for number, step in enumerate(steps):
        paired = {"call_id": str(number)} if step[0]["kind"] == "call" else {}
        lines += [json.dumps({"skillguard": 1, **event, **paired}) + "\n" for event in step]
    return "".join(lines)


GOOD_RUN = (
    user("Deploy the site."),
    load(),
    shell("make build"),
    shell("python3 /opt/skills/deploy/scripts/upload.py --dry-run site/"),
    call("Write", file_path="/srv/site/out/release.txt", content="r42"),
    says("Deployed as r42."),
)


def deploy_repo(repo, *steps, body=DEPLOY):
    repo.skill("deploy", body=body)
    if steps:
        repo.write("skills/deploy/evals/traces/run.jsonl", trace(*steps))
    return repo


def coverage_of(report, name="deploy"):
    return next(skill for skill in report["skills"] if skill["name"] == name)["coverage"]


def entry_for(section, words):
    (entry,) = (entry for entry in section["constraints"] if words in entry["text"])
    return entry


def state(entry):
    return "violated" if entry["violated"] else "covered" if entry["covered"] else "uncovered"
