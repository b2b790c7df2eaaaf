"""`skillguard coverage`."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from skillguard.features.coverage.options import CoverageOptions
from skillguard.features.coverage.stage import CoverageStage
from skillguard.files.console import deliver, tell
from skillguard.text.words import plural
from skillguard.workspace.flags import add_common_flags
from skillguard.workspace.gate import Gate

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report
    from skillguard.features.coverage.run.run import CoverageRun


def add_check_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("coverage").add_argument
    add(
        "--traces",
        action="append",
        metavar="FILE_OR_DIR",
        help="recorded runs, in place of those under evals/traces/; give it again for more",
    )
    add(
        "--fail-under",
        type=_share,
        metavar="PERCENT",
        help="block when a traced skill's coverage is lower: 80, 80%% or 0.8",
    )
    add(
        "--assume-loaded",
        action="append",
        metavar="NAME",
        help="take this skill as active throughout, for an agent that records no load",
    )


def check_stages(arguments: argparse.Namespace) -> list[CoverageStage]:
    return [CoverageStage(_options(arguments))]


def _options(arguments: argparse.Namespace) -> CoverageOptions:
    traces, assumed = arguments.traces or (), arguments.assume_loaded or ()
    return CoverageOptions(traces, arguments.fail_under, assumed)


def configure(parser: argparse.ArgumentParser) -> None:
    from skillguard.clients.models.flags import add_model_flags

    add_common_flags(parser, extra_formats=("lcov", "evals"))
    add_check_flags(parser)
    parser.add_argument(
        "--write-evals",
        action="store_true",
        help="add a test case for each uncovered constraint to the skill's evals/evals.json",
    )
    add_model_flags(parser)


def run(arguments: argparse.Namespace, gate: Gate) -> int:
    from skillguard.clients.models.flags import models_from

    with models_from(arguments) as models:
        options = _options(arguments)._replace(list_untested=True, models=models)
        stage, workspace = CoverageStage(options), gate.workspace_from(arguments)
        report = gate.run_stages(workspace, [stage])
    assert stage.head is not None
    if arguments.write_evals:
        _write_evals(stage.head)
    if arguments.format not in ("html", "lcov", "evals"):
        return gate.emit(report, arguments)
    deliver(_rendered(report, stage.head, arguments.format, workspace.tree.root), arguments.output)
    # These two formats have no place for findings.
    for found in report["findings"] if arguments.format != "html" else ():
        if found["severity"] != "info":
            tell(f"{found['path']}:{found['line']}: {found['severity']}: {found['message']}")
    return gate.exit_status(report)


def _rendered(report: Report, head: CoverageRun, format: str, root: str) -> str:
    if format == "evals":
        from skillguard.features.coverage.run.cases import evals_text

        return evals_text(head)
    if format == "lcov":
        from skillguard.features.coverage.lcov import render_lcov

        return render_lcov(report)
    from skillguard.features.coverage.coverage_page import render_coverage_page
    from skillguard.files.origin import origin_of

    sources = {path: head.extraction(path).sources for path in head.sections}
    return render_coverage_page(report, sources, origin_of(root))


def _write_evals(head: CoverageRun) -> None:
    from skillguard.features.coverage.run.cases import add_to_evals_files

    added = add_to_evals_files(head)
    for path, count in added.items():
        tell(f"Added {plural(count, 'case')} to {path}.")
    if not added:
        tell("Every uncovered constraint already has a case.")


def _share(text: str) -> float:
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = -1
    if not 0 <= number <= 100:
        raise argparse.ArgumentTypeError(f"'{text}' is not a share, such as 80, 80% or 0.8")
    return number / 100 if number > 1 or text.endswith("%") else number
