"""An example is part of a feature file, or of a criteria file beside its requirements."""

import yaml

from tests.criteria_support import SAVED, saved

STEPS = {
    "Given": "a signed-in admin with 3 projects",
    "When": 'the admin deletes the project "Atlas"',
    "Then": 'the list shows "2 projects"',
}
LOCK = "FR-7: A locked account must refuse sign-in."


def as_feature(repo, text):
    repo.write("a.feature", f"{text}\n")
    return repo.report("criteria", "lint", "--strict")


def as_steps(repo, example):
    return as_feature(repo, f"Feature: A\nScenario: B\nGiven {STEPS['Given']}\n{example}")


def as_one_step(repo, example):
    steps = STEPS | dict([example.split(" ", 1)])
    return as_feature(repo, "Feature: A\nScenario: B\n" + "\n".join(map(" ".join, steps.items())))


def as_titles(repo, example):
    steps = "".join(f"\n{keyword} {text}" for keyword, text in STEPS.items())
    return as_feature(repo, "Feature: A\n" + "\n".join(t + steps for t in example.split("\n")))


def traced(repo, *entries, requirements=LOCK, command="trace"):
    usual = {"id": "AC-12", "title": "Refused", "status": "approved", "source": "FR-7"}
    usual |= {keyword.lower(): text for keyword, text in STEPS.items()}
    repo.write("prd.md", f"# Accounts\n\n- {requirements}\n")
    criteria = [usual | entry for entry in entries]
    repo.write(SAVED, {"skillguard_criteria": 1, "source": "prd.md", "criteria": criteria})
    return repo.report("criteria", command)


def in_a_test(path, text):
    def scene(repo, example):
        repo.write(path, text.format(example))
        return traced(repo, {}, {"id": "AC-3f9a1c07", "status": "draft", "when": "she signs in"})

    return scene


def share_covered(repo, example):
    repo.write("skillguard.toml", "[criteria]\nmin_covered = 0.9\n")
    listed = "\n- ".join(f"FR-{n}: The system must export report {n}." for n in range(10))
    covered = range(6 if example.is_bad else 9)
    return traced(
        repo, *({"id": f"AC-{n}", "source": f"FR-{n}"} for n in covered), requirements=listed
    )


def changed_source(repo, example):
    requirement, then = example.split("\n")
    requirement = requirement.replace("Lock", "The system must lock the account")
    repo.write("prd.md", f"- {requirement.replace('3', then.split()[-2])}\n")
    repo.run("criteria", "generate", "prd.md")
    assert saved(repo)
    repo.write("prd.md", f"- {requirement}\n")
    return repo.report("criteria", "trace")


SCENES = {
    "criteria": as_one_step,
    "criterion-incomplete": as_steps,
    "criteria-few-negatives": as_titles,
    "gherkin-syntax": as_feature,
    "criteria-coverage": share_covered,
    "criterion-duplicate": lambda repo, example: traced(
        repo, *yaml.safe_load(example), command="lint"
    ),
    "criterion-orphan": lambda repo, example: traced(repo, yaml.safe_load(example)),
    "criterion-source-changed": changed_source,
    "criterion-unknown": in_a_test("a.feature", "Feature: A\n  {}\n  Scenario: B\n"),
    "criterion-untested": in_a_test("tests/test_lock.py", "{}\n    assert lock()\n"),
    "requirement-without-criteria": lambda repo, example: traced(
        repo, *([] if example.is_bad else yaml.safe_load(example))
    ),
}
