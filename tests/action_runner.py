"""Runs the steps of action.yml as a runner does, with stand-ins for the actions that it uses."""

import os
import re
import shutil
import subprocess
import sys

import yaml

from skillguard.github.install import LOCK
from tests.github_support import TOKEN, Outcome, read_outputs
from tests.support import PROJECT

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text(encoding="utf-8"))
_BASH = [shutil.which("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c"]


class CompositeRun:
    def __init__(self, job, cache, inputs=None, variables=None):
        inputs = inputs or {}
        assert set(inputs) <= set(ACTION["inputs"])
        self.job, self.cache, self.used = job, cache, []
        self.variables = {**os.environ, **job.environment(), **(variables or {})}
        self.values = {"github.token": TOKEN}
        for name, declared in ACTION["inputs"].items():
            self.values[f"inputs.{name}"] = inputs.get(name, self.expand(declared["default"]))

    def run(self, until=None):
        """`until` is the id of a step to stop before."""
        status, log, summary = 0, "", ""
        for step in ACTION["runs"]["steps"]:
            if until and step.get("id") == until:
                break
            condition = step.get("if", "'true'")
            if (status and "always()" not in condition) or not self.evaluate(condition):
                continue
            if "uses" in step:
                outputs = self.use(step)
            else:
                done = self.shell(step)
                status, log = status or done.returncode, log + done.stdout
                outputs = read_outputs(self.variables["GITHUB_OUTPUT"])
                summary += (self.job.folder / "summary").read_text(encoding="utf-8")
            self.values |= {f"steps.{step.get('id')}.outputs.{k}": v for k, v in outputs.items()}
        outputs = {name: self.expand(output["value"]) for name, output in ACTION["outputs"].items()}
        return Outcome(status, log, outputs, summary)

    def shell(self, step):
        self.job.environment()
        own = {name: self.expand(value) for name, value in step.get("env", {}).items()}
        return subprocess.run(
            [*_BASH, step["run"]],
            cwd=self.job.checkout.path,
            env={**self.variables, "GITHUB_ACTION_PATH": str(self.source), **own},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )

    @property
    def source(self):
        """A copy, as a runner downloads one."""
        copy = self.cache.parent / "action"
        if not copy.exists():
            for name in ("skillguard", "hooks", "templates"):
                shutil.copytree(PROJECT / name, copy / name, ignore=shutil.ignore_patterns("*.pyc"))
            for name in ("pyproject.toml", "README.md", "LICENSE", LOCK):
                shutil.copy(PROJECT / name, copy)
        return copy

    def use(self, step):
        name = step["uses"].partition("@")[0]
        given = {key: self.expand(str(value)) for key, value in step["with"].items()}
        self.used.append(name)
        if name == "actions/setup-python":
            return {"python-path": sys.executable}
        saved, path = self.cache / given["key"], given["path"]
        if name == "actions/cache/save":
            shutil.copytree(path, saved, symlinks=True, copy_function=os.link)
        elif saved.exists() and not os.path.exists(path):
            shutil.copytree(saved, path, symlinks=True, copy_function=os.link)
        return {}

    def expand(self, text):
        return re.sub(r"\$\{\{(.*?)\}\}", lambda match: self.evaluate(match[1]), text)

    def evaluate(self, expression):
        """As much of the expression language as action.yml needs."""
        expression = expression.strip()
        if "||" in expression:
            return next(filter(None, map(self.evaluate, expression.split("||"))), "")
        if "&&" in expression:
            return all(map(self.evaluate, expression.split("&&")))
        if "==" in expression:
            left, right = map(self.evaluate, expression.split("=="))
            return left.lower() == right.lower()
        if expression.startswith("'"):
            return expression.strip("'")
        if expression.startswith("steps."):
            return self.values.get(expression, "")
        return expression == "always()" or self.values[expression]
