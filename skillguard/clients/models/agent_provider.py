"""One of the known agent clients in place of an API."""

from collections.abc import Sequence
from functools import cached_property

from skillguard.clients.agents.find import Agent, adapter_of, find_agent
from skillguard.clients.agents.job import Job, Limits, Offer, Run, files_in
from skillguard.clients.agents.runner import run_job
from skillguard.clients.models.agent_output import AgentFailed, check_installation, loaded_in
from skillguard.clients.models.chat import CallFailed, Reply
from skillguard.clients.models.command_provider import ProgramProvider, located, split_program
from skillguard.clients.models.provider import is_scripted
from skillguard.clients.models.providers import Options
from skillguard.core.problems import CannotRun

# A skill is chosen at once or not at all, and every further turn is paid for.
_TURNS = 3


class AgentProvider(ProgramProvider):
    """Test queries say things like "drop the table", so it gets no way to change anything."""

    def __init__(self, options: Options) -> None:
        """A command stands in for the client's program, and the adapter's arguments follow it."""
        self._options = options
        self._words = split_program(options.command) if options.command else None
        self.model = f"{options.kind}:{options.model}" if options.model else options.kind
        self.skills_folder = adapter_of(options.kind).skills_folder

    def run(self, text: str, offers: Sequence[Offer] = (), skills_folder: str = "") -> Reply:
        options, folder = self._options, skills_folder or self.skills_folder
        job = Job(
            text,
            offers if folder == self.skills_folder else (),
            {} if folder == self.skills_folder else files_in(folder, offers),
            access="skills" if offers else "none",
            model=options.model,
            base_url=options.base_url,
            limits=Limits(_TURNS, options.timeout),
        )
        with run_job(self._agent, job) as run:
            return self._reply(run, [offer.name for offer in offers])

    @cached_property
    def _agent(self) -> Agent:
        if self._words:
            return Agent(self._options.kind, located(self._words), is_wrapped=True)
        try:
            return find_agent(self._options.kind)
        except CannotRun as missing:
            raise CallFailed(missing.cause, missing.remedy) from None

    def _reply(self, run: Run, installed: Sequence[str]) -> Reply:
        if (fault := run.fault) and fault.kind not in ("cut-off", "permission"):
            raise CallFailed(fault.cause, fault.remedy, transient=fault.kind == "rate-limit")
        try:
            if run.stopped_by == "time":
                raise AgentFailed(f"was still running after {self._options.timeout:g} s")
            check_installation(run.events, installed, run.offered)
        except AgentFailed as failure:
            raise self.explained(str(failure)) from None
        is_cut_off = fault is not None and fault.kind == "cut-off"
        return Reply(
            run.answer,
            finish="length" if is_cut_off or (run.stopped_by and not installed) else "stop",
            input_tokens=run.input_tokens,
            output_tokens=run.output_tokens,
            scripted=is_scripted(self._options.model, run.model),
            loaded_skills=loaded_in(run.events),
            client=self._agent.name,
            client_version=run.version,
        )
