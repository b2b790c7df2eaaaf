from tests.features.tasks.support import (
    BAD,
    BODY,
    EVALS,
    GOOD,
    NAME,
    add_skill,
    add_tasks,
    record,
)


def written(repo, example):
    add_skill(repo)
    repo.write(f"skills/{NAME}/form.pdf", "%PDF")
    repo.write(EVALS, str(example))
    return repo.report("check")


def recorded(bad, good, count=1, settings=""):
    def scene(repo, example):
        add_tasks(repo, count=count)
        repo.write("skillguard.toml", settings)
        record(repo, **(bad if example.is_bad else good))
        return repo.report("check")

    return scene


def stale(repo, example):
    add_tasks(repo, count=1)
    record(repo)
    add_skill(repo, BODY + "\nWeigh the salt.\n")
    if not example.is_bad:
        record(repo)
    return repo.report("check")


def fell(repo, example):
    add_tasks(repo, count=6)
    record(repo)
    base = repo.commit()
    add_skill(repo, BODY + "\nGuess the water.\n")
    record(repo, [BAD if example.is_bad else GOOD])
    return repo.report("check", "--base", base)


SCENES = {
    "task-invalid": written,
    "task-key-ignored": written,
    "task-runs-stale": stale,
    "task-passes-fell": fell,
    "task-firing-wrong": recorded({"aided": [GOOD] * 3, "loads": ()}, {"aided": [GOOD] * 3}),
    "task-score-low": recorded({"aided": [GOOD, BAD]}, {}, settings="[tasks]\nmin_passed = 0.8\n"),
    "skill-hurts": recorded({"aided": [BAD], "unaided": [GOOD]}, {}, count=6),
    "check-shows-nothing": recorded({"unaided": [GOOD]}, {}),
    "task-flaky": recorded({"aided": [GOOD, BAD, BAD]}, {"aided": [GOOD] * 3}),
}
