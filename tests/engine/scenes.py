"""Where the examples of the engine's own rules go."""

from tests.coverage_support import GOOD_RUN, trace
from tests.support import Repo
from tests.triggers_support import PDF_POSITIVES, write_queries


def suppression(repo, example):
    repo.skill(
        "pdf-forms", body=f"{example}\nSee [the API](api.md).\n" if "\n" not in example else example
    )
    return repo.report("lint")


def settings_change(repo, example):
    repo.skill("pdf-forms")
    repo.write("skillguard.toml", example.rule.good)
    repo.commit()
    repo.write("skillguard.toml", example)
    return repo.report("check", "--base", "HEAD")


def files_of_a_skill(repo, example):
    repo.skill("pdf-forms", body="1. Run `make build`.\n", under=".")
    for path in example.split("\n")[1:]:
        if path.endswith(".yaml"):
            write_queries(repo, "pdf-forms", PDF_POSITIVES, path=path)
        else:
            repo.write(path, trace(*GOOD_RUN).replace("deploy", "pdf-forms"))
    return repo.report("check", "--strict")


def query_file(repo, example):
    repo.skill("pdf-forms")
    repo.write("skills/pdf-forms/evals/triggers.json", example)
    return repo.report("check")


def gitignore(repo, example):
    repo.skill("pdf-forms")
    header = '{"skillguard": "triggers", "version": 1}\n'
    repo.write("skills/pdf-forms/evals/recordings/triggers.jsonl", header)
    repo.write(".gitignore", example)
    return repo.report("check")


def git_command(repo, example):
    repo.skill("pdf")
    repo.write("skills/pdf/evals/outputs/march.md", "The form is filled in.\n")
    repo.commit()
    repo.git(*example.split()[1:])
    return repo.report("check", "--base", "HEAD")


def frontmatter_change(repo, example):
    repo.skill("pdf-forms")
    repo.commit()
    repo.skill("pdf-forms", extra=example)
    return repo.report("check", "--base", "HEAD")


def body_change(repo, example):
    repo.skill("dough", body="For rye, read references/rye.md.\n")
    repo.write("skills/dough/references/rye.md", "Add a tenth more water.\n")
    repo.commit()
    repo.skill("dough", body=example)
    return repo.report("check", "--base", "HEAD")


def path_given(repo, example):
    repo.skill("pdf-forms")
    repo.write("docs/guide.md", "# Guide\n")
    return repo.report("check", example, "--strict")


def clone_command(repo, example):
    repo.skill("pdf")
    repo.commit()
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit("One")
    repo.commit("Two")
    repo.git(*example.split()[1:], "-q", repo.path.as_uri(), "../clone")
    return Repo(repo.path.parent / "clone").report("check", "--base", "origin/main")


SCENES = {
    "evidence-lost": git_command,
    "skill-turned-off": frontmatter_change,
    "skill-gutted": body_change,
    "shallow-clone": clone_command,
    "nothing-checked": path_given,
    "suppression-invalid": suppression,
    "unused-suppression": suppression,
    "gate-weakened": settings_change,
    "not-tested": files_of_a_skill,
    "file-invalid": query_file,
    "recording-ignored": gitignore,
}
