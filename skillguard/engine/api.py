"""The functions that `import skillguard` offers."""

import os
from collections.abc import Iterable
from typing import get_args

from skillguard.core.problems import BadFile, CannotRun
from skillguard.core.skill import Profile
from skillguard.engine.opening import open_workspace
from skillguard.engine.report_shape import Report
from skillguard.engine.run import run_stages
from skillguard.engine.stages import default_stages, static_stages
from skillguard.workspace.request import ROUTERS, Request
from skillguard.workspace.stage import Stage

PathLike = str | os.PathLike[str]


def check(
    *paths: PathLike,
    config: PathLike | None = None,
    profile: Profile = "auto",
    strict: bool = False,
    base: str | None = None,
    router: str = "auto",
    cache: bool = True,
) -> Report:
    """What `skillguard check --format json` prints. Raises CannotRun where that exits with 2."""
    request = Request((), "check", None, profile, strict, base, router, cache=cache)
    return _run(request, paths, config, default_stages())


def lint(
    *paths: PathLike,
    config: PathLike | None = None,
    profile: Profile = "auto",
    strict: bool = False,
    base: str | None = None,
    cache: bool = True,
) -> Report:
    """What `skillguard lint --format json` prints. Raises CannotRun where that exits with 2."""
    request = Request((), "lint", None, profile, strict, base, cache=cache)
    return _run(request, paths, config, static_stages())


def _run(
    request: Request, paths: Iterable[PathLike], config: PathLike | None, stages: Iterable[Stage]
) -> Report:
    for value, known in ((request.profile, get_args(Profile)), (request.router, ROUTERS)):
        if value not in known:
            raise CannotRun(f"'{value}' is not known", f"Use one of: {', '.join(known)}.")
    request = request._replace(
        paths=[os.fspath(path) for path in paths] or ["."],
        config=os.fspath(config) if config else None,
    )
    try:
        return run_stages(open_workspace(request), stages)
    except BadFile as problem:
        raise CannotRun(f"{problem.path}: {problem.cause}", problem.remedy) from None
