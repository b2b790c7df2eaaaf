"""`skillguard test`."""

from __future__ import annotations

import argparse
import math
import os
from functools import partial
from typing import TYPE_CHECKING

from skillguard.clients.agents.flags import add_agent_flag
from skillguard.clients.models.flags import check_url, positive
from skillguard.core.problems import CannotRun
from skillguard.features.coverage import stage as coverage
from skillguard.features.outputs import stage as outputs
from skillguard.features.tasks import stage as tasks
from skillguard.features.tasks.running.options import NEEDS_SET_UP, Options
from skillguard.features.triggers import queries_stage, recordings_stage
from skillguard.features.triggers import stage as triggers
from skillguard.files.console import tell
from skillguard.workspace.flags import add_common_flags, request_from

if TYPE_CHECKING:
    from skillguard.features.tasks.running.conductor import Conductor
    from skillguard.features.tasks.running.plan import Plan
    from skillguard.workspace.gate import Gate
    from skillguard.workspace.request import Request


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Only what is missing or stale is run. Commit the recordings, and `check` replays them "
        "with no client. With --base, the skill is compared with its version there, in place of "
        "no skill. Exit status: 0 go, 1 no-go, 2 could not run or is incomplete."
    )
    add_common_flags(parser)
    add_agent_flag(parser)
    add = parser.add_argument_group("runs").add_argument
    add("--model", default="", metavar="NAME", help="default: as recorded, or the client's own")
    add("--base-url", metavar="URL", help="another endpoint of the agent's usual API")
    add("--runs", type=positive, metavar="N", help="of each task in each arm (default: 3)")
    add(
        "--judge",
        default="",
        metavar="WHO",
        help="who grades prose: none, MODEL, AGENT[:MODEL] or PROVIDER:MODEL (default: the agent)",
    )
    add("--task", action="append", metavar="NAME", help="only this id or tag; * matches anything")
    add("--draft", action="store_true", help="draft tasks, also for skills that have some")
    add("--again", action="store_true", help="run afresh even what is not stale")
    add("--no-triggers", action="store_true", help="do not record the trigger queries")
    add("--set-up", "--scaffold", action="store_true", help="run the tasks' set-up scripts")
    add("--no-sandbox", action="store_true", help="let the agent act with your own rights")
    add("--max-cost", type=_dollars, metavar="USD", help="start nothing more after this much")
    add("--concurrency", type=positive, default=4, metavar="N", help="runs at once (default: 4)")
    add("--dry-run", action="store_true", help="show the plan and its cost, and run nothing")
    add("--yes", "-y", action="store_true", help="do not ask before spending")


def run(arguments: argparse.Namespace, gate: Gate) -> int:
    from skillguard.features.tasks.running.conductor import RESUME, Conductor, confirmed

    if arguments.base_url:
        check_url(arguments.base_url)
    request = _with_tested_skills(request_from(arguments), gate)
    conductor = Conductor(partial(_plan, gate, request, arguments.agent), _options(arguments))
    _refuse_if_empty(conductor.plan)
    conductor.show_plan()
    if arguments.dry_run:
        tell("Dry run: nothing was started.")
        return 0
    _refuse_if_all_is_skipped(conductor)
    conductor.refuse_if_unsafe()
    if conductor.has_work and not (arguments.yes or confirmed()):
        raise CannotRun("nothing was run", "Narrow the plan with PATH, --task, --agent or --runs.")
    try:
        is_complete = conductor.perform()
    except KeyboardInterrupt:
        tell(RESUME)
        raise
    workspace = gate.open_workspace(request._replace(shard=None))
    stages = [tasks.STAGE, coverage.STAGE, outputs.STAGE]
    if conductor.has_queries:
        stages += [queries_stage.STAGE, recordings_stage.STAGE, triggers.STAGE]
    status = gate.emit(gate.run_stages(workspace, stages), arguments)
    conductor.show_outcome()
    return status if is_complete else 2


def _plan(gate: Gate, request: Request, agents: list[str] | None, options: Options) -> Plan:
    from skillguard.clients.agents.find import chosen_agents
    from skillguard.features.tasks.earlier import Earlier
    from skillguard.features.tasks.running.plan import Plan
    from skillguard.subjects.tasks.recorded import recorded_in
    from skillguard.workspace.change import Change

    workspace, earlier = gate.open_workspace(request), None
    if request.base:
        change = Change(workspace, request.base, lambda _: workspace.settings)
        earlier = Earlier(change, recorded_in(workspace))
    return Plan(workspace, chosen_agents(agents), options, earlier)


def _options(arguments: argparse.Namespace) -> Options:
    return Options(
        model=arguments.model,
        base_url=arguments.base_url,
        runs=arguments.runs,
        judge=arguments.judge,
        names=arguments.task or (),
        draft=arguments.draft,
        again=arguments.again,
        triggers=not arguments.no_triggers,
        set_up=arguments.set_up,
        unconfined=arguments.no_sandbox,
        max_cost=arguments.max_cost,
        concurrency=arguments.concurrency,
    )


def _with_tested_skills(request: Request, gate: Gate) -> Request:
    """Naming a task file that lies outside its skill names the skill."""
    from skillguard.subjects.tasks.catalogue import Catalogue

    workspace = gate.open_workspace(request)
    if "" in workspace.scope:
        return request
    named = (file for file in Catalogue(workspace).all_files if workspace.in_scope(file.path))
    skills = sorted({file.skill for file in named if file.skill} - set(workspace.skill_paths))
    added = [os.path.join(workspace.tree.root, path) for path in skills]
    return request._replace(paths=[*request.paths, *added])


def _refuse_if_empty(plan: Plan) -> None:
    if not plan.workspace.skill_paths:
        raise CannotRun("there is no SKILL.md to test", "Give a skill's folder as PATH.")
    known = plan.recorded.catalogue.tasks
    if plan.options.names and not any(map(plan.options.wants, known)):
        ids = ", ".join(task.id for task in known[:10])
        raise CannotRun("no task has that id or tag", f"Those here are: {ids or 'none'}.")


def _refuse_if_all_is_skipped(conductor: Conductor) -> None:
    """A GO would rest on nothing. A shard's share may well be empty."""
    plan = conductor.plan
    has_answers = conductor.has_work or any(plan.kept.values())
    if plan.skipped and not (has_answers or plan.workspace.request.shard):
        remedy = "`skillguard check` shows where to mend them."
        if NEEDS_SET_UP in plan.skipped:
            remedy = "Read the set-up scripts, then add --set-up."
        raise CannotRun("none of the tasks can be run", remedy)


def _dollars(text: str) -> float:
    try:
        amount = float(text.removeprefix("$"))
    except ValueError:
        amount = 0
    if not 0 < amount < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not an amount above 0, such as 2.50")
    return amount
