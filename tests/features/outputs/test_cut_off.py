"""An empty or cut-off reply is no evidence."""

import pytest

from tests.model_support import ModelServer
from tests.support import rules_in

RECORDING = "skills/notes/evals/recordings/outputs.jsonl"


def record_cut_off(repo, text):
    repo.skill("notes", body='## MUST NOT\n\n- Write "various fixes".\n')
    with ModelServer("MARK") as model:
        repo.run("outputs", "--record", "--runs=1", "--prompt", "Write notes.", *model.flags())
    repo.write(RECORDING, repo.read(RECORDING).replace('"MARK"', f'"{text}", "finish": "length"'))


@pytest.mark.parametrize("text", ["", "Version 2 adds"])
def test_it_passes_nothing(repo, text):
    record_cut_off(repo, text)
    repo.write("skillguard.toml", "[outputs]\nmin-responses = 1\n")
    report = repo.report("outputs")
    assert report["skills"][0]["outputs"] == {"evidence": "not-tested"}
    assert rules_in(report) == ["output-recording-stale", "output-too-few"]


def test_an_empty_response_does_not_count_towards_the_least_number(repo):
    repo.skill("notes")
    repo.write("skills/notes/evals/outputs/one.md", "\n")
    repo.write("skillguard.toml", "[outputs]\nmin-responses = 1\n")
    assert rules_in(repo.report("outputs")) == ["output-empty", "output-too-few"]
