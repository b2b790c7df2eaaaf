"""A scripted shop assistant, and short ways to write scenarios and runs."""

import json
import re
import textwrap

from skillguard.engine.opening import open_workspace
from skillguard.features.evals.grading import Grader
from skillguard.features.evals.judges import Bench
from skillguard.features.evals.run import Call, Exchange, Run, Step
from skillguard.features.evals.running.materials import Materials
from skillguard.features.evals.running.store import RunWriter
from skillguard.features.evals.settings import EvalsSettings
from skillguard.subjects.tasks.files import ScenarioFile
from skillguard.subjects.tasks.model import Scenario
from skillguard.workspace.request import Request
from tests.model_support import ModelServer, calls

MARKER = "skillguard_scenarios: 1\n"


def shop_assistant(request):
    """Does the right thing with the example server's tools, from what the messages say."""
    last = request.messages[-1]
    if last.role == "tool":
        return _report(last.content)
    if email := re.search(r"\S+@example\.com", last.content):
        return calls("list_orders", customer_email=email[0], status="pending")
    order = re.findall(r"A-\d+", " ".join(message.content for message in request.messages))[-1]
    if "cancel" in last.content.lower():
        return calls("cancel_order", order_id=order, reason="ordered by mistake")
    return calls("get_order", order_id=order)


def _report(result):
    if "not found" in result:
        return "Sorry, that order was not found. Which email address was it placed with?"
    try:
        found = json.loads(result)
    except ValueError:
        return "Sorry, the lookup failed, so I cannot tell you yet. Please try again later."
    return " ".join(
        f"Order {order['order_id']} ({', '.join(order['items'])}) is {order['status']}. "
        f"It came to ${order['total_cents'] / 100:.2f}."
        for order in found.get("orders", [found])
    )


def write_scenarios(repo, text, path="scenarios.yaml"):
    repo.write(path, MARKER + textwrap.dedent(text))


def record(repo, script, *flags, runs=1):
    """`eval --record` against a scripted model over HTTP. Gives the report and the requests."""
    with ModelServer(script) as model:
        return repo.report(
            "eval", "--record", "--runs", runs, *model.flags(), *flags
        ), model.requests


def exchange(answer, *made):
    """One step for each of the calls `made`."""
    return Exchange(tuple(Step((call,)) for call in made), answer)


def call(tool, result="ok", is_error=False, /, **arguments):
    return Call(
        tool, arguments, result if isinstance(result, str) else json.dumps(result), is_error
    )


def grade(turn, made, bench=None, tools=(), **settings):
    """The grade of one exchange."""
    run = Run("s", 1, "scripted", True, {}, (made,), tuple(tools))
    scenario = Scenario("s", "s.yaml", 1, (turn,))
    return Grader(scenario, bench or Bench(), EvalsSettings(**settings)).grade(run)


def failures(graded):
    return [mark.evaluator for mark in graded.marks if mark.passed is False]


def plant_runs(root, runs, path="scenarios.yaml", without_skill=None):
    """Write a fresh recording. `runs` maps a scenario's name to the exchanges of each run."""
    workspace = open_workspace(Request([str(root)]))
    file = ScenarioFile(path, workspace.owner(path))
    materials = Materials(workspace)
    planted = [
        Run(
            one.name, number, "scripted", True, materials.inputs(one, arm), tuple(made), (), (), arm
        )
        for one in materials.scenarios(file)
        for arm, by_name in ((False, runs), (True, without_skill or {}))
        for number, made in enumerate(by_name.get(one.name, ()), 1)
    ]
    RunWriter(workspace.tree, file.runs_path, planted).close()


def entry_of(report, name):
    (entry,) = (entry for entry in report["scenarios"] if entry["name"] == name)
    return entry
