from types import SimpleNamespace

import pytest

from skillguard.github import api
from tests.github_support import GitHub, Job, broken_skill


@pytest.fixture
def github():
    with GitHub() as server:
        yield server


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between retries, which are noted and not sat through."""
    noted = []
    monkeypatch.setattr(api, "time", SimpleNamespace(sleep=noted.append, time=lambda: 1000))
    return noted


@pytest.fixture
def job(github, repo, tmp_path):
    """Its repository already has one broken skill."""
    for path, text in broken_skill("old").items():
        repo.write(path, text)
    repo.commit()
    return Job(github, repo, tmp_path / "job")
