import re

import pytest

from tests.coverage_support import (
    coverage_of,
    deploy_repo,
    entry_for,
    load,
    says,
    shell,
    state,
    trace,
)
from tests.model_support import ModelServer
from tests.support import rules_in

BODY = "Run `make build`.\n\nDisclose the downside.\n\nA changelog entry goes with each deploy.\n"
RUN = (load(), shell("make build"), says("PRIVATE: it may be slow for an hour."))


def model(event=3):
    def answer(request):
        text = request.messages[-1].content
        if "<lines>" in text:
            found = [{"line": line, "behaviour": "add a changelog entry"} for line in (10, 99)]
            return {"constraints": found}
        asked = re.findall(r"(?m)^(disclose-\S+):", text)
        claims = [{"id": name, "verdict": "violated", "event": event} for name in asked]
        return {"verdicts": [*claims, {"id": "run-make-build", "verdict": "uncovered"}]}

    return answer


def record(repo, script, *flags):
    with ModelServer(script) as server:
        assert repo.run("coverage", "--record", *flags, *server.flags("openai")).status == 0
    return server.requests


def test_a_model_settles_hard_cases_and_is_replayed_offline(repo):
    requests = record(deploy_repo(repo, *RUN, body=BODY), model())
    assert "run-make-build" not in requests[-1].messages[-1].content
    section = coverage_of(repo.report("check"))
    judged = entry_for(section, "Disclose")
    assert (state(judged), judged["evidence"], judged["citations"][0]["line"]) == (
        "violated",
        "replayed",
        4,
    )
    assert entry_for(section, "changelog")["origin"] == "model"
    assert (section["total"], entry_for(section, "make")["evidence"]) == (3, "measured")
    assert section["models"][0]["scripted"]
    assert "PRIVATE" not in repo.read("skills/deploy/evals/recordings/coverage.jsonl")


def test_a_verdict_that_cites_no_act_of_the_agent_is_ignored(repo):
    record(deploy_repo(repo, *RUN, body=BODY), model(event=2))
    assert entry_for(coverage_of(repo.report("coverage")), "Disclose")["judged_by"] == "rules"


def test_a_changed_trace_makes_the_recording_stale(repo):
    record(deploy_repo(repo, *RUN, body=BODY), model())
    repo.write("skills/deploy/evals/traces/run.jsonl", trace(*RUN[:2], says("Built.")))
    report = repo.report("coverage")
    assert rules_in(report) == ["coverage-recording-stale"]
    assert entry_for(coverage_of(report), "Disclose")["judged_by"] == "rules"


def test_recording_a_named_trace_keeps_the_answers_for_the_others(repo):
    record(deploy_repo(repo, *RUN, body=BODY), model())
    other = repo.write("other.jsonl", trace(*RUN[:2], says("Built.")))
    record(repo, model(), "--traces", other)
    assert entry_for(coverage_of(repo.report("coverage")), "Disclose")["judged_by"] == "model"


@pytest.mark.parametrize(("others", "judged_by"), [(["kind"], "rules"), (["kind", "b"], "model")])
def test_a_tie_among_the_models_settles_nothing(repo, others, judged_by):
    def split_jury(request):
        answer = model()(request)
        for claim in answer.get("verdicts", ()) if request.about["model"] == "kind" else ():
            claim["verdict"] = "covered"
        return answer

    record(deploy_repo(repo, *RUN, body=BODY), split_jury, *(f"--model={m}" for m in others))
    assert entry_for(coverage_of(repo.report("coverage")), "Disclose")["judged_by"] == judged_by
