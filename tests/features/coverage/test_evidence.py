import bz2
import gzip
import lzma

import pytest

from tests.coverage_support import DEPLOY, GOOD_RUN, shell, trace
from tests.support import findings_of

TRACE = "skills/deploy/evals/traces/run.jsonl"


def covered(repo):
    return repo.report("coverage")["skills"][0]["coverage"]["covered"]


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_trace_reads_like_a_plain_one(repo, suffix, module):
    repo.skill("deploy", body=DEPLOY)
    plain = repo.write(TRACE, trace(*GOOD_RUN))
    expected, packed = covered(repo), module.compress(plain.read_bytes())
    plain.unlink()
    repo.write(f"{TRACE}.{suffix}", packed)
    assert covered(repo) == expected > 0
    repo.write(f"{TRACE}.{suffix}", packed[:-20])
    assert "cut off" in findings_of(repo.report("coverage"), "file-invalid")[0]["message"]


def test_a_prohibition_measured_as_broken_blocks_under_strict(repo):
    repo.skill("deploy", body=DEPLOY)
    repo.write(TRACE, trace(*GOOD_RUN, shell("git push --force")))
    assert repo.report("coverage")["verdict"] == "go"
    [finding] = findings_of(repo.report("coverage", "--strict"), "constraint-violated")
    assert finding["severity"] == "error"
