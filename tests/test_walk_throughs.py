"""The walk-throughs, run as written, from a wheel installed outside the checkout.

A block that follows a line of only "`PATH`:" is that file. In a `console` block, each line after a
command must be among those that it prints, with "…" for any text.
"""

import json
import os
import re
import subprocess

import pytest

from skillguard.clients.agents.scripted import load, play, say, scripted_model, shell
from skillguard.text.markdown import scan
from tests.real_clients import offline_clients
from tests.support import PROJECT, built_wheel, installed_apart

NEEDS_AN_AGENT = "## Does it fire"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    return installed_apart(folder, f"{built_wheel(folder)}[mcp]")


def follow(text, folder, programs, **variables):
    environment = {**os.environ, **variables, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    for fence in scan(text).fences:
        before = text[: text.index(fence.code)].rsplit("```", 1)[0].strip().splitlines()[-1]
        if named := re.fullmatch("`(.+)`:", before):
            (folder / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / named[1]).write_text(fence.code.rstrip() + "\n", encoding="utf-8")
        for step in re.split(r"(?m)^\$ ", fence.code)[1:]:
            command, *expected = step.splitlines()
            done = subprocess.run(
                ["bash", "-c", command],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
            )
            said = done.stdout + done.stderr
            assert done.returncode == ("NO-GO" in step), said
            for line in expected:
                pattern = ".*".join(map(re.escape, line.split("…")))
                assert re.search(f"(?m)^{pattern}$", said), f"{line}\nis not in:\n{said}"


def test_the_server_authors(programs, tmp_path):
    follow((PROJECT / "docs/first-server.md").read_text(encoding="utf-8"), tmp_path, programs)
    assert (tmp_path / "server-tests.yaml").exists()


def test_the_skill_authors(programs, tmp_path):
    def model(request):
        if "<run>" in request.text:
            ids = re.findall(r"(?m)^([\w-]+)[.:] ", request.text.partition("</run>")[2])
            verdict = {"quote": "Fixed the export", "reason": "It is there.", "verdict": "covered"}
            return say(json.dumps({"verdicts": [{"id": id, **verdict} for id in ids]}))
        if "house style" not in request.text:
            return say("The export keeps its last row.")
        read = shell("cat .claude/skills/changelog/references/house-style.md")
        return play(load("changelog"), read, say("## Unreleased\nFixed the export."))(request)

    text = (PROJECT / "docs/first-skill.md").read_text(encoding="utf-8")
    offline, _, with_agent = text.partition(NEEDS_AN_AGENT)
    (folder := tmp_path / "repository").mkdir()
    follow(offline, folder, programs)
    with offline_clients(tmp_path / "home"), scripted_model(model) as endpoint:
        follow(with_agent, folder, programs, ANTHROPIC_BASE_URL=endpoint.url)
    assert list(folder.glob("skills/changelog/evals/recordings/tasks/*"))
