"""The way from a command's flags to its printed report. This module is the features' `Gate`."""

from __future__ import annotations

import argparse
import os
from typing import TYPE_CHECKING

from skillguard.engine.opening import locate
from skillguard.engine.opening import open_workspace as open_workspace
from skillguard.engine.run import run_stages as run_stages
from skillguard.files.console import deliver, wants_colour
from skillguard.files.storage import stable_json_parts
from skillguard.files.worktree import WorkTree
from skillguard.report.render import render
from skillguard.workspace.flags import request_from
from skillguard.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.core.blocks import Panel
    from skillguard.engine.report_shape import Report
    from skillguard.workspace.stage import Stage


def workspace_from(arguments: argparse.Namespace) -> Workspace:
    return open_workspace(request_from(arguments))


def report_on(arguments: argparse.Namespace, *stages: Stage) -> int:
    """Run the stages, print the report, and give the exit status."""
    return emit(run_stages(workspace_from(arguments), stages), arguments)


def emit(report: Report, arguments: argparse.Namespace) -> int:
    if arguments.format == "json":
        deliver(stable_json_parts(report), arguments.output)
    elif arguments.format == "sarif":
        from skillguard.report.sarif import render_sarif

        deliver(render_sarif(report, tree=WorkTree(_root(arguments))), arguments.output)
    elif arguments.format == "html":
        root: str | None = _root(arguments)
        # A saved report may be another project's.
        if not all(os.path.lexists(f"{root}/{path}") for path in _checked_paths(report)):
            root = None
        deliver(render(report, "html", verbose=arguments.verbose, root=root), arguments.output)
    else:
        colour = not arguments.output and wants_colour()
        options = {"colour": colour, "verbose": arguments.verbose, "template": arguments.template}
        deliver(render(report, arguments.format, **options), arguments.output)
    return exit_status(report)


def _root(arguments: argparse.Namespace) -> str:
    return locate([p for p in getattr(arguments, "paths", ()) if os.path.exists(p)] or ["."])[0]


def _checked_paths(report: Report) -> list[str]:
    skills = [skill["path"] for skill in report["skills"]]
    return skills or [entry["path"] for entry in report.get("inventory", ())][:1]


def show(panel: Panel, arguments: argparse.Namespace) -> None:
    from skillguard.report.text_blocks import TextWriter

    writer = TextWriter(not arguments.output and wants_colour(), arguments.verbose)
    deliver("\n".join(writer.panel(panel)) + "\n", arguments.output)


def exit_status(report: Report) -> int:
    return 0 if report["verdict"] == "go" else 1
