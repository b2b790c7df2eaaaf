"""An example is a response that a skill gave."""

from tests.model_support import ModelServer

EVALS = "skills/notes/evals"


def responding(body="Write the notes.\n", settings=""):
    def scene(repo, example):
        repo.skill("notes", body=body)
        repo.write("skillguard.toml", f"[outputs]\n{settings}\n")
        repo.write(f"{EVALS}/outputs/a.md", example)
        return repo.report("outputs")

    return scene


def rule_and_response(repo, example):
    rule, response = example.split("\nResponse: ")
    heading, text = rule.split(": ", 1)
    return responding(f"## {heading}\n\n- {text}\n")(repo, response)


def counted(repo, example):
    for number in range(0 if example.is_bad else 2):
        repo.write(f"{EVALS}/outputs/{number}.md", f"Version {number} adds CSV export.")
    return responding(settings="min_responses = 3")(repo, "Version 2.1 adds CSV export.")


def edited_skill(repo, example):
    repo.write(
        f"{EVALS}/evals.json",
        {"evals": [{"id": 1, "prompt": "Notes for v2", "expectations": ["x"]}]},
    )
    with ModelServer("Version 2.1 adds CSV export.") as model:
        repo.skill("notes", body="## MUST DO\n\n- Mention CSV.\n")
        repo.run("outputs", "--record", *model.flags())
        repo.skill("notes", body="## MUST DO\n\n- Mention CSV.\n\nBe brief.\n")
        if not example.is_bad:
            repo.run("outputs", "--record", *model.flags())
    return repo.report("outputs")


SCENES = {
    "outputs": responding(),
    "output-empty": lambda repo, example: responding()(repo, "" if example.is_bad else example),
    "output-sentinel": lambda repo, example: responding()(repo, f"```python\n{example}\n```\n"),
    "output-section-missing": responding(
        settings='required_sections = ["Summary", "Breaking changes"]'
    ),
    "output-essential-section-missing": responding(
        "## Output template\n\n```markdown\n## Summary\n\n## Rollout checklist\n```\n"
    ),
    "output-must-do-missed": rule_and_response,
    "output-must-not-broken": rule_and_response,
    "output-too-few": counted,
    "output-recording-stale": edited_skill,
}
