"""Everything that a run can call: the server's tools, and its skill's files."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from skillguard.clients.redaction import redact
from skillguard.features.evals.harness import Execute
from skillguard.features.evals.run import Call
from skillguard.features.evals.running.live_server import LiveServer
from skillguard.features.evals.running.materials import READ_SKILL_FILE, Materials
from skillguard.subjects.tasks.model import Scenario


@contextmanager
def open_toolbox(
    scenario: Scenario, without_skill: bool, materials: Materials, server: LiveServer | None
) -> Iterator[Execute]:
    with server.seeded(scenario) if server else nullcontext(_no_such_tool) as on_server:

        def execute(call: Call) -> Call:
            if call.tool == READ_SKILL_FILE.name and scenario.skill and not without_skill:
                read = materials.read_skill_file(scenario.skill, call)
                return read._replace(result=redact(read.result))
            return on_server(call)

        yield execute


def inspect_state(scenario: Scenario, execute: Execute) -> tuple[Call, ...]:
    return tuple(execute(Call(probe.tool, probe.arguments)) for probe in scenario.final_state)


def _no_such_tool(call: Call) -> Call:
    return call._replace(result="There is no such tool.", is_error=True)
