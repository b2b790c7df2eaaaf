"""`lint` spares itself the wording of a skill's scripts, and misses nothing that it would show."""

import pytest

from tests.support import findings_of

SCRIPT = 'import sys\n\nif len(sys.argv) < 2:\n    sys.exit("Error: {}")\n'


@pytest.fixture(autouse=True)
def _skill(repo):
    repo.skill("pdf", body="Run `python scripts/fill.py`.")
    repo.write("skills/pdf/scripts/fill.py", SCRIPT.format("failed"))


def test_wording_is_left_to_check_unless_the_settings_ask(repo):
    assert findings_of(repo.report("check"), "error-incomplete")
    assert not findings_of(repo.report("lint"), "error-incomplete")
    repo.write("skillguard.toml", '[rules]\nerror-incomplete = "error"\n')
    assert repo.run("lint").status == 1


def test_a_secret_in_a_message_is_still_found(repo):
    repo.write("skills/pdf/scripts/fill.py", SCRIPT.format("no db at pg://app:h7Kq2mZx@db/main"))
    assert [f["severity"] for f in findings_of(repo.report("lint"), "error-leak")] == ["error"]


def test_a_suppression_is_not_taken_for_unused(repo):
    comment = "# skillguard: ignore-file[error-incomplete] it is plain enough\n"
    repo.write("skills/pdf/scripts/fill.py", comment + SCRIPT.format("failed"))
    assert repo.report("lint")["suppressed"] == 1
