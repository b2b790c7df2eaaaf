"""Makes one run of a task in a real client."""

import os
import posixpath
import threading
from datetime import UTC, datetime

from skillguard.clients.agents import job as jobs
from skillguard.clients.agents.logins import secrets_of
from skillguard.clients.agents.offers import offer_of
from skillguard.clients.agents.runner import run_job
from skillguard.clients.models.provider import is_scripted
from skillguard.features.tasks.running.keeping import Scrubber, fit_to_keep
from skillguard.features.tasks.running.leavings import files_left, with_listing
from skillguard.features.tasks.running.plan import Plan, Wanted
from skillguard.subjects.tasks.places import recordings_folder
from skillguard.subjects.tasks.recorded import recorded_in
from skillguard.subjects.tasks.run import Run
from skillguard.subjects.tasks.task import Task
from skillguard.subjects.traces.known_skills import KnownSkills
from skillguard.workspace.workspace import Workspace

_LARGEST_INPUT = 256 << 20
_MOST_NAMED_INPUTS = 20


class Setting:
    """One version of a skill, as one client is given it."""

    def __init__(self, workspace: Workspace, path: str, client: str) -> None:
        recorded = recorded_in(workspace)
        files = recorded.catalogue.all_files
        # Beside the recordings lie the other checks and the expected outputs.
        folders = (recordings_folder(file.path, file.format).rsplit("/", 2)[0] for file in files)
        beside = (posixpath.dirname(file.path) for file in files if file.format == "eval.yaml")
        apart = [one for one in beside if not f"{path}/".startswith(f"{one}/")]
        hidden = {*recorded.catalogue.secrets, *folders, *apart}
        offer = offer_of(workspace, workspace.skill(path), client, hidden)
        self.offers = [offer] if offer else []
        neighbours = recorded.material.neighbours(path)
        self.known = KnownSkills(map(workspace.skill, neighbours.values()))
        self.names = {each: name for name, each in neighbours.items()}
        self.digest = recorded.material.skill(path)
        self.others = {n: recorded.material.skill(p) for n, p in neighbours.items() if p != path}


class Performer:
    """Safe to use from several threads."""

    def __init__(self, plan: Plan, cancel: threading.Event) -> None:
        self._plan = plan
        self._cancel = cancel
        self._lock = threading.Lock()
        self._settings: dict[tuple[str, str, bool], Setting] = {}

    def perform(self, wanted: Wanted, budget: float | None) -> Run:
        """`budget` is what is left of --max-cost."""
        plan, task = self._plan, wanted.trial.task
        agent, tree = plan.agents[wanted.trial.agent], plan.workspace.tree
        with self._lock:  # A git revision is read through one pipe.
            setting, given = self._setting(wanted), plan.recorded.material.given(task)
        job = self._job(wanted, setting, budget)
        secrets = secrets_of(agent.adapter.login_files())
        with run_job(agent, job, setting.known, self._cancel) as done:
            installed = [f"{agent.adapter.skills_folder}/{offer.name}" for offer in job.offers]
            home = os.path.join(done.root, "home")
            files = files_left(done.project, home, job.files, installed)
        names = setting.names
        events = tuple(e._replace(skill=names.get(e.skill, e.skill)) for e in done.events)
        loaded = {event.skill for event in events if event.kind == "load"}
        is_aided = wanted.side != "without"
        run = Run(
            task.id,
            agent.name,
            "with" if is_aided else "without",
            wanted.number,
            given,
            setting.digest if is_aided else "",
            {name: digest for name, digest in setting.others.items() if name in loaded},
            agent.version,
            wanted.model,
            done.model,
            is_scripted(wanted.model, done.model),
            datetime.now(UTC).date().isoformat(),
        )
        places = {done.project: "/project", done.root: "/sandbox", tree.root: "/repository"}
        offered = (data for offer in setting.offers for data in offer.files.values())
        public = [task.prompt.encode(errors="replace"), *job.files.values(), *offered]
        # The client may have refreshed its login meanwhile.
        scrub = Scrubber(places, public, secrets | secrets_of(agent.adapter.login_files()))
        if fault := _fault(
            done, job, budget, not is_aided and not loaded.isdisjoint(names.values())
        ):
            return run._replace(fault=scrub(fault), cost=done.dollars)
        whole = run._replace(
            limit=done.stopped_by or "",
            turns=done.turns,
            input_tokens=done.input_tokens,
            output_tokens=done.output_tokens,
            seconds=round(done.seconds, 1),
            cost=None if done.dollars is None else round(done.dollars, 6),
            answer=done.answer,
            files=tuple(files),
            events=events,
        )
        return fit_to_keep(tree, task, whole, scrub)

    def _setting(self, wanted: Wanted) -> Setting:
        task, earlier = wanted.trial.task, self._plan.earlier
        key = task.skill, wanted.trial.agent, wanted.side == "base"
        if key not in self._settings:
            workspace, path = self._plan.workspace, task.skill
            if earlier and wanted.side == "base":
                workspace, path = earlier.change.base, earlier.skill(task) or path
            self._settings[key] = Setting(workspace, path, wanted.trial.agent)
        return self._settings[key]

    def _job(self, wanted: Wanted, setting: Setting, budget: float | None) -> jobs.Job:
        plan, task = self._plan, wanted.trial.task
        tree, settings = plan.workspace.tree, plan.settings(task)
        files = {
            path: tree.read_bytes(source, _LARGEST_INPUT)
            if source
            else text.encode(errors="replace")
            for path, source, text in task.inputs
        }
        caps = [cap for cap in (settings.max_dollars, budget) if cap]
        limits = jobs.Limits(
            task.max_turns or settings.max_turns,
            task.seconds or settings.max_seconds,
            min(caps, default=None),
        )
        return jobs.Job(
            request_for(task),
            () if wanted.side == "without" else setting.offers,
            files,
            with_listing(task.setup),
            "unconfined" if plan.options.unconfined else "sandbox",
            wanted.model,
            plan.options.base_url,
            limits,
            [tree.root],
            system_prompt=task.for_claude_code.system_prompt,
            withheld_tools=task.for_claude_code.withheld_tools,
        )


def request_for(task: Task) -> str:
    """The prompt, and where the files are that evals.json attaches to it."""
    unnamed = [
        one.path
        for one in task.inputs
        if task.attaches and one.path not in task.prompt
        if not ("/" in one.path and posixpath.dirname(one.path) in task.prompt)
    ]
    if not unnamed or len(unnamed) > _MOST_NAMED_INPUTS:
        return task.prompt
    return f"{task.prompt}\n\nInput files: {', '.join(unnamed)}"


def _fault(done: jobs.Run, job: jobs.Job, budget: float | None, is_contaminated: bool) -> str:
    if done.fault:
        return f"{done.fault.kind}: {done.fault.cause}. {done.fault.remedy}"
    if is_contaminated:
        return "baseline: the run without the skill found a copy of it. Remove it from the inputs."
    if done.stopped_by == "cost" and job.limits.dollars == budget:
        return "budget: --max-cost ended the run. Raise it."
    if done.answer.strip() or any(event.kind == "call" for event in done.events):
        return ""
    if done.stopped_by == "time":
        return "client: the model did not answer in time. Check the endpoint."
    return "cut-off: the model's reply was empty. Try again, or use another model."
