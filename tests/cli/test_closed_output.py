import os
import subprocess

import pytest

from tests.support import SCRIPTS


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a POSIX shell and /dev/full")
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_output_that_cannot_be_written_is_no_internal_fault(repo, redirection):
    repo.skill("pdf")
    command = ["sh", "-c", f'"$0" check {redirection}', SCRIPTS / "skillguard"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("skillguard: cannot write to standard output")
    assert done.stderr.count("\n") == 1
