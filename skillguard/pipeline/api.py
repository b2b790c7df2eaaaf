"""The functions that `import skillguard` offers."""

import os
from collections.abc import Iterable
from typing import get_args

from skillguard.model.problems import BadFile, CannotRun
from skillguard.model.report import Report
from skillguard.model.skill import Profile
from skillguard.pipeline.request import ROUTERS, Request
from skillguard.pipeline.run import run_stages
from skillguard.pipeline.stages import Stage, default_stages
from skillguard.pipeline.static import static_stages
from skillguard.pipeline.workspace import open_workspace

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
    return _run(request, paths, config, default_stages().values())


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
