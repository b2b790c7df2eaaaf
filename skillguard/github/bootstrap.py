"""The steps of action.yml that run from its source, before or without an install."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from skillguard.core.problems import CannotRun
from skillguard.github.context import read_context
from skillguard.github.inputs import Inputs
from skillguard.github.install import Plan, install, is_installed, needed_extras, plan_install
from skillguard.github.install_agents import agents_folder, install_agents
from skillguard.github.notice import publish_failure
from skillguard.github.runner import Runner

_STOPPED = "the check was stopped before it finished. The log says why."


def main(step: str) -> int:
    runner, inputs = Runner(_write, os.environ), Inputs(os.environ)
    try:
        if step == "plan":
            plan = _plan(needed_extras(inputs, os.environ["GITHUB_WORKSPACE"]))
            extras = " ".join(plan.extras)
            runner.set_outputs({"key": plan.key, "folder": plan.folder, "extras": extras})
            if inputs.agents and not inputs.text("reports"):
                folder = agents_folder(Path(os.environ["RUNNER_TEMP"]), inputs.agents)
                runner.set_outputs({"agents-key": folder.name, "agents-folder": folder})
        elif step == "agents":
            folder = Path(os.environ["FOLDER"])
            fresh = install_agents(folder, inputs.agents)
            programs = folder / "node_modules" / ".bin"
            runner.set_outputs({"programs": programs, "fresh": str(fresh).lower()})
        elif step == "install":
            plan = _plan(os.environ.get("EXTRAS", "").split())
            fresh = not is_installed(plan)
            if fresh:
                install(plan)
            runner.set_outputs({"python": plan.python, "fresh": str(fresh).lower()})
        else:
            context = read_context(os.environ, inputs.text("token"))
            publish_failure(context, runner, inputs.comment_id, os.environ["CAUSE"] or _STOPPED)
            return 2
    except CannotRun as problem:
        runner.say(f"skillguard: {problem}")
        runner.set_outputs({"problem": problem})
        return 2
    return 0


def _plan(extras: list[str]) -> Plan:
    return plan_install(Path(__file__).parents[2], Path(os.environ["RUNNER_TEMP"]), extras)


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
