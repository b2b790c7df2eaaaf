"""`skillguard action`: the checking step of action.yml. Its inputs are INPUT_* variables."""

import argparse
import json
import os
import tempfile
from dataclasses import replace
from typing import NoReturn

from skillguard.cli import check
from skillguard.cli.common import exit_status
from skillguard.core.problems import CannotRun
from skillguard.engine.opening import locate
from skillguard.engine.report_shape import Report
from skillguard.engine.shards import saved_report
from skillguard.files.console import write
from skillguard.files.storage import stable_json, write_atomically
from skillguard.files.worktree import WorkTree
from skillguard.github.base import NoBase, find_base, repository_prefix, trust_the_checkout
from skillguard.github.context import Context, read_context
from skillguard.github.inputs import FILE_FORMATS, Inputs
from skillguard.github.notice import cause_of, publish_failure
from skillguard.github.publish import Publisher, outputs_of
from skillguard.github.runner import Runner
from skillguard.report.render import render
from skillguard.report.sarif import render_sarif

# These run with the repository's secrets, on behalf of whoever opened the pull request.
_PRIVILEGED_EVENTS = ("pull_request_target", "workflow_run")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It takes its inputs from INPUT_* variables, as action.yml sets them."


def run(arguments: argparse.Namespace) -> int:
    inputs, runner = Inputs(os.environ), Runner(write, os.environ)
    os.environ.pop("INPUT_TOKEN", None)  # A server under test must not inherit it.
    if programs := os.environ.get("AGENT_PROGRAMS"):
        os.environ["PATH"] = programs + os.pathsep + os.environ.get("PATH", "")
    context = read_context(os.environ, inputs.text("token"))
    try:
        return _gate(inputs, context, runner)
    except Exception as error:
        publish_failure(context, runner, inputs.comment_id, cause_of(error, runner))
        return 2


def _gate(inputs: Inputs, context: Context, runner: Runner) -> int:
    fails_the_job = inputs.switch("fail-on-no-go", default=True)
    inputs.switch("comment", default=True)
    folder = tempfile.mkdtemp(prefix="skillguard-report-", dir=os.environ.get("RUNNER_TEMP"))
    trust_the_checkout(os.path.realpath(inputs.paths[0]), context, folder)
    publisher = Publisher(context, runner, _prefix(inputs, context), _file(inputs, "template"))
    if saved := inputs.lines("reports"):
        with saved_report(saved) as report:
            _publish(report, inputs, publisher, folder)
    else:
        root = _checked_root(inputs)
        try:
            base = find_base(root, context, inputs.text("base"), folder)
        except NoBase as reason:
            runner.annotate("notice", f"Everything is checked, old faults too: {reason}.")
            base, publisher = None, replace(publisher, note=f"everything was checked: {reason}")
        with runner.commands_stopped():
            report = _check(inputs, context, base, os.path.join(folder, "checked.json"))
        _publish(report, inputs, publisher, folder)
    return exit_status(report) if fails_the_job else 0


def _publish(report: Report, inputs: Inputs, publisher: Publisher, folder: str) -> None:
    publisher.runner.show(render(report, "text"))
    outputs = {
        **outputs_of(report),
        "report": _write_files(report, inputs, folder, publisher.prefix),
    }
    if "shard" not in report:
        publisher.summarise(report)
        if inputs.comment_id is not None:
            outputs["comment-url"] = publisher.comment(report, inputs.comment_id) or ""
        if publisher.context.event != "workflow_run":  # They would land on the default branch.
            publisher.annotate(report)
    publisher.runner.set_outputs(outputs)


def _checked_root(inputs: Inputs) -> str:
    root = locate(inputs.paths)[0]
    if not WorkTree(root).files:
        raise CannotRun("there are no files to check", "Put actions/checkout before this step.")
    return root


def _prefix(inputs: Inputs, context: Context) -> str:
    """A job that only publishes has no checkout, so `path` is taken at its word."""
    if inputs.text("reports") and not os.path.exists(inputs.paths[0]):
        return os.path.normpath(inputs.paths[0]).replace(os.sep, "/") + "/"
    return repository_prefix(locate(inputs.paths)[0], context)


def _check(inputs: Inputs, context: Context, base: str | None, output: str) -> Report:
    """Through the command's own parser, so that every flag of `check` works in `args`."""
    parser = _Parser(prog="skillguard check", add_help=False, allow_abbrev=False)
    parser.set_defaults(command="check")
    check.configure(parser)
    flags = [*([f"--base={base}"] if base else []), *inputs.check_flags]
    if context.event in _PRIVILEGED_EVENTS and any(f.startswith("--server") for f in flags):
        raise CannotRun(
            f"a server is not tested on {context.event}, where its code would have your secrets",
            "Test it on pull_request.",
        )
    paths = [os.path.join(".", path) for path in inputs.paths]
    check.run(parser.parse_intermixed_args([*paths, *flags, "--format=json", f"--output={output}"]))
    with open(output, "rb") as file:
        report: Report = json.load(file)
    os.remove(output)
    return report


def _write_files(report: Report, inputs: Inputs, folder: str, prefix: str) -> str:
    """Gives the path of the JSON report."""
    # Shards are named apart, so that their artifacts can be unpacked into one folder.
    name = "report-{}-of-{}.json".format(*report["shard"]) if "shard" in report else "report.json"
    path = _file(inputs, "json") or os.path.join(folder, name)
    write_atomically(path, stable_json(report))
    tree = WorkTree(locate(inputs.paths)[0]) if all(map(os.path.exists, inputs.paths)) else None
    for kind in FILE_FORMATS:
        if target := _file(inputs, kind):
            if kind == "sarif":
                text = render_sarif(report, prefix, tree)
            else:
                text = render(report, kind, root=tree.root if tree else None)
            write_atomically(target, text)
    return path


def _file(inputs: Inputs, name: str) -> str | None:
    """A pull request could turn a path in the checkout into a link to any file of the runner."""
    path = inputs.text(name)
    if path and not (os.path.isabs(path) or path.startswith(os.pardir)):
        WorkTree(os.getcwd()).writable(path)
    return path or None


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CannotRun(f"an input is not valid: {message}", "Correct it under `with:`.")
