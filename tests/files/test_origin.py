import pytest

from skillguard.files.origin import Origin, origin_of

GITHUB = "https://github.com/acme/kit/blob/{}/a%20b/SKILL.md?plain=1#L3"
GITLAB = "https://gitlab.com/acme/ai/kit/-/blob/{}/a%20b/SKILL.md?plain=1#L3"
REMOTES = {
    "https://github.com/acme/kit": GITHUB,
    "https://x-access-token:SECRET@github.com/acme/kit.git": GITHUB,
    "https://me@work.test:SECRET/SECRET@github.com/acme/kit.git/": GITHUB,
    "https://github.com/acme/kit.git?token=SECRET#SECRET": GITHUB,
    "git@github.com:acme/kit.git": GITHUB,
    "ssh://git@ssh.github.com:443/acme/kit.git": GITHUB,
    "https://gitlab-ci-token:SECRET@gitlab.com/acme/ai/kit.git": GITLAB,
    "https://github.acme.test:8443/acme/kit": GITHUB.replace("github.com", "github.acme.test:8443"),
    "git@bitbucket.org:acme/kit.git": "https://bitbucket.org/acme/kit/src/{}/a%20b/SKILL.md#lines-3",
    "https://github-proxy.test/SECRET/github.com/acme/kit": None,
    "https://github.com/acme/kit?t=a@github.com/SECRET/x": None,
    "https://git.acme.test/acme/kit.git": None,
    "javascript:alert(1)//github.com/acme/kit": None,
    'https://github.com/acme/"onclick="x': None,
    "/home/SECRET/github.com/acme/kit": None,
    "file://github.com/SECRET/kit": None,
}


def test_a_remote_gives_links_and_never_a_credential(repo):
    repo.write("a b/SKILL.md", "text")
    commit = repo.commit()
    repo.git("config", "url.https://SECRET@github.com/SECRET/.insteadOf", "https://github.com/")
    for remote, expected in REMOTES.items():
        repo.git("config", "remote.origin.url", remote)
        origin = origin_of(str(repo.path))
        assert origin.link("a b/SKILL.md", 3) == (expected and expected.format(commit)), remote
        assert "SECRET" not in repr(origin), remote
        assert origin.commit == commit


@pytest.fixture
def hosted(repo):
    repo.write("agents/kept.md", "text")
    repo.write("agents/edited.md", "text")
    repo.commit()
    repo.git("remote", "add", "upstream", "https://github.com/acme/kit")
    return repo


def test_a_link_is_to_what_the_commit_holds(hosted):
    assert not origin_of(str(hosted.path)).is_edited
    hosted.write("agents/edited.md", "other text")
    hosted.write("agents/new.md", "text")
    origin = origin_of(str(hosted.path / "agents"))
    assert (origin.title, origin.is_edited) == ("acme/kit/agents", True)
    assert origin.link("kept.md", 2).endswith("/agents/kept.md?plain=1#L2")
    assert origin.link("edited.md", 2).endswith("/agents/edited.md")
    assert origin.link("new.md", 2) is None


def test_a_folder_without_a_commit_has_no_origin(repo):
    assert origin_of(str(repo.path)) == Origin()
