import os

import pytest
from hypothesis import settings

from tests.browser_support import browser  # noqa: F401
from tests.fired_rules import FiredRules
from tests.real_clients import real_clients  # noqa: F401
from tests.support import Repo

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    config.pluginmanager.register(FiredRules())


@pytest.fixture(autouse=True, scope="session")
def _isolated_environment(tmp_path_factory):
    """No test sees the developer's git settings, cache, keys or CI variables."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHUB_", "OPENAI_", "ANTHROPIC_", "SKILLGUARD_")):
                patch.delenv(name)
        for name in ("NO_COLOR", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("SKILLGUARD_DEBUG", "1")
        patch.setenv("SKILLGUARD_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")
