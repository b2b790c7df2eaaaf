"""The engine and the renderers, as a feature's command is handed them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Iterable

    from skillguard.core.blocks import Panel
    from skillguard.engine.report_shape import Report
    from skillguard.workspace.request import Request
    from skillguard.workspace.stage import Stage
    from skillguard.workspace.workspace import Workspace


class Gate(Protocol):
    def open_workspace(self, request: Request) -> Workspace: ...

    def workspace_from(self, arguments: Namespace) -> Workspace: ...

    def run_stages(self, workspace: Workspace, stages: Iterable[Stage]) -> Report: ...

    def emit(self, report: Report, arguments: Namespace) -> int:
        """Print the report as the flags ask, and give the exit status."""

    def report_on(self, arguments: Namespace, *stages: Stage) -> int:
        """Open, run and emit."""

    def show(self, panel: Panel, arguments: Namespace) -> None:
        """Print a panel alone, with no verdict."""

    def exit_status(self, report: Report) -> int: ...
