"""Most examples describe a skill and its traces, which these scenes act out."""

from tests.coverage_support import DEPLOY, GOOD_RUN, deploy_repo, says, shell, trace
from tests.model_support import ModelServer

EVALS = "skills/deploy/evals"
TRACE = f"{EVALS}/traces/run.jsonl"


def new_step(repo, example):
    deploy_repo(repo, *GOOD_RUN).commit()
    taken = () if example.is_bad else (shell("sphinx-build docs"),)
    body = f"{DEPLOY}\n## Afterwards\n\n- Run `sphinx-build docs`.\n"
    deploy_repo(repo, *GOOD_RUN[:-1], *taken, GOOD_RUN[-1], body=body)
    return repo.report("coverage", "--base", "HEAD")


def author_file(repo, example):
    deploy_repo(repo, *GOOD_RUN, body="1. Run `new-script`.\n2. Run `make build`.\n")
    repo.write(f"{EVALS}/constraints.yaml", example)
    return repo.report("coverage")


def forbidden_command(repo, example):
    command = "git push --force" if example.is_bad else "git push"
    return deploy_repo(repo, *GOOD_RUN[:-1], shell(command)).report("coverage")


def removed_trace(repo, example):
    deploy_repo(repo, *GOOD_RUN).commit()
    repo.git("rm", TRACE)
    if not example.is_bad:
        repo.write(f"{EVALS}/traces/new.jsonl", trace(*GOOD_RUN))
    return repo.report("coverage", "--base", "HEAD")


def share_covered(repo, example):
    repo.write("skillguard.toml", "[coverage]\nfail_under = 0.8\n")
    body = "".join(f"- Run `make part{n}`.\n" for n in range(20))
    steps = [shell(f"make part{n}") for n in range(9 if example.is_bad else 17)]
    return deploy_repo(repo, *GOOD_RUN[:2], *steps, body=body).report("coverage")


def new_trace(repo, example):
    deploy_repo(repo, *GOOD_RUN, body="## Rules\n\n- Always disclose the risks to the user.\n")
    with ModelServer({"verdicts": []}) as model:
        repo.run("coverage", "--record", *model.flags())
        repo.write(TRACE, trace(*GOOD_RUN[:2], says("Built.")))
        if not example.is_bad:
            repo.run("coverage", "--record", *model.flags())
    return repo.report("coverage")


def last_line(repo, example):
    first = '{"type": "user", "sessionId": "s", "message": {"role": "user", "content": "Deploy."}}'
    deploy_repo(repo).write(TRACE, f"{first}\n{example}")
    return repo.report("coverage")


def rewritten_step(repo, example):
    body = DEPLOY.replace("git stash", "git restore .")
    echo = [{"kind": "echo", "skill": "deploy", "text": DEPLOY if example.is_bad else body}]
    return deploy_repo(repo, *GOOD_RUN[:2], echo, *GOOD_RUN[2:], body=body).report("coverage")


def trace_of_docx(repo, example):
    for name in ("pdf", "docx"):
        repo.skill(name, body=DEPLOY)
    repo.write(example.partition(",")[0], trace(*GOOD_RUN).replace('"deploy"', '"docx"'))
    return repo.report("coverage")


SCENES = {
    "changed-coverage-low": new_step,
    "constraint-entry-stale": author_file,
    "constraint-violated": forbidden_command,
    "coverage-lost": removed_trace,
    "coverage-low": share_covered,
    "coverage-recording-stale": new_trace,
    "trace-incomplete": last_line,
    "trace-outdated": rewritten_step,
    "trace-without-skill": trace_of_docx,
}
