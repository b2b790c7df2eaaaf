"""A client with no login, pointed at an endpoint of ours, to see what it would show its model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from skillguard.clients.agents.adapter import Listed, Route, records_in
from skillguard.clients.agents.child import Ended, supervise
from skillguard.clients.agents.environment import bare_environment
from skillguard.clients.agents.faults import last_words, without_colours
from skillguard.clients.agents.find import Agent, install_remedy
from skillguard.clients.agents.job import Job, Limits
from skillguard.clients.agents.place import Place, fresh_place, put
from skillguard.clients.agents.scripted import Endpoint, play, say, scripted_model
from skillguard.core.finding import quoted
from skillguard.core.problems import CannotRun

# If this one is not seen, the client has changed, and a missing skill proves nothing. It is short
# and sorts first, so that it takes next to nothing of a budget and is never what a budget cuts.
_CONTROL = "0-control"
_CONTROL_TEXT = f"---\nname: {_CONTROL}\ndescription: Control.\n---\n\nNo steps.\n"
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy")


class Sight(NamedTuple):
    listed: Sequence[Listed]
    shows_descriptions: bool
    complaints: Sequence[str]
    is_full: bool


class Probe:
    def __init__(self, agent: Agent, place: Place, endpoint: Endpoint, job: Job) -> None:
        self.place = place
        self.url = endpoint.url
        self._agent = agent
        self._requests = endpoint.requests
        self._job = job
        self._launch = agent.adapter.launch(place, job, Route(endpoint.url, "no-key-is-needed"))
        # The endpoint is its proxy too, and passes nothing on: that keeps it off the network.
        self._environment = {
            **bare_environment(place),
            **self._launch.environment,
            **dict.fromkeys(_PROXIES, endpoint.url),
            **dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1"),
        }
        control = f"{agent.adapter.skills_folder}/{_CONTROL}/SKILL.md"
        put(place.project, {control: _CONTROL_TEXT.encode()})

    def refusal_of(self, arguments: Sequence[str]) -> str:
        """Runs one of the client's commands. Empty if that worked, or else what it said."""
        ended = self._start(arguments, "")
        said = without_colours(ended.errors.strip() or ended.output.strip())
        return (said or f"it ended with status {ended.status}") if ended.status else ""

    def explanations(self) -> list[str]:
        command = self._agent.adapter.explains_skills
        return without_colours(self._start(command, "").errors).splitlines() if command else []

    def look(self) -> Sight:
        self._requests.clear()
        ended = self._start(self._launch.arguments, self._job.prompt)
        adapter, stream = self._agent.adapter, list(records_in(ended.output))
        if not self._requests:
            said = last_words(ended.errors) or last_words(ended.output)
            raise self._could_not_run(
                f"ended with status {ended.status} before it asked its model anything"
                + (f", saying {quoted(said, 300)}" if said else "")
            )
        for request in self._requests:
            listed = adapter.listing(request.text, stream)
            if control := next((one for one in listed if one.name == _CONTROL), None):
                said_aloud = without_colours(ended.errors).splitlines()
                complaints = [*adapter.complaints(stream), *said_aloud]
                is_full = adapter.ran_out_of_room(stream)
                return Sight(listed, bool(control.description), complaints, is_full)
        raise self._could_not_run("does not list skills in a way that skillguard can read")

    def _start(self, arguments: Sequence[str], text: str) -> Ended:
        command, seconds = [*self._agent.command, *arguments], self._job.limits.seconds
        ended = supervise(command, self.place.project, self._environment, seconds, text)
        if ended.timed_out:
            raise CannotRun(
                f"could not run {self._agent.title}: it had not finished after {seconds:g} s",
                f"Allow more with --agent-timeout. {install_remedy(self._agent.name)}",
            )
        return ended

    def _could_not_run(self, cause: str) -> CannotRun:
        name = f"{self._agent.title} {self._agent.version}".strip()
        return CannotRun(f"could not run {name}: it {cause}", install_remedy(self._agent.name))


@contextmanager
def probing(agent: Agent, model: str, seconds: float) -> Iterator[Probe]:
    """The endpoint calls no tool, so no skill is loaded and nothing in one is run."""
    with fresh_place() as place, scripted_model(play(say("Hello."))) as endpoint:
        job = Job(
            "Hello.",
            access="skills",
            model=model,
            base_url=endpoint.url,
            limits=Limits(seconds=seconds),
        )
        yield Probe(agent, place, endpoint, job)
