"""Sets a client up in a new home, with the user's login and nothing else of theirs."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from skillguard.clients.agents.adapter import Adapter
from skillguard.clients.agents.environment import (
    bare_environment,
    inherited,
    prepare_shells,
    secrets_in,
    starting_with,
)
from skillguard.clients.agents.job import Job
from skillguard.clients.agents.logins import lent
from skillguard.clients.agents.place import Place
from skillguard.clients.agents.relay import Relay


class Connection(NamedTuple):
    arguments: Sequence[str]
    environment: dict[str, str]
    relay: Relay | None
    logins: Sequence[Path]
    """The user's files that the client must be able to reach."""


@contextmanager
def connected(adapter: Adapter, place: Place, job: Job) -> Iterator[Connection]:
    # A client that can run programs gets none of the user's variables; a wrapper may need them.
    environment = inherited(adapter.own_variables) if job.access in ("none", "skills") else {}
    environment |= bare_environment(place)
    relay, logins = None, []
    with ExitStack() as stack:
        if route := adapter.route(job):
            relay = Relay(route, None if adapter.caps_turns else job.limits.turns)
            route = stack.enter_context(relay.open())
        else:
            environment |= starting_with(adapter.login_variables)
            logins = stack.enter_context(lent(adapter.login_files(), place))
        launch = adapter.launch(place, job, route)
        environment |= launch.environment
        path = environment.get("PATH", os.defpath)
        environment |= prepare_shells(place, path, secrets_in(environment))
        yield Connection(launch.arguments, environment, relay, logins)
