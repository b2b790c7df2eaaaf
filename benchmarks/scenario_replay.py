"""Times `skillguard eval` on generated scenarios, and on a tenth as many.

    python benchmarks/scenario_replay.py [COUNT]

Each scenario has an expected call, a forbidden one, a golden answer and five scripted runs. No two
runs are the same, so none is graded from another's result, and one in five is unfaithful.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.evals_support import MARKER, call, exchange, plant_runs

PER_FILE = 50
ANSWERS = (
    "Order {id} has shipped. It came to ${total}.",
    "Your order {id} is on its way: it shipped on March 5, for a total of ${total}.",
    "I found order {id}. Its status is shipped, and the total is ${total}. Anything else?",
    "{id} (desk lamp, ${total}) was shipped on 2026-03-05.",
    "Order {id} has shipped and will arrive on March 9. It came to ${total}.",
)
SCENARIO = """\
  - name: {id}
    query: Where is order {id}, and what did it cost?
    calls:
      - tool: get_order
        arguments: {{order_id: {id}}}
    forbidden: [cancel_order]
    golden: Order {id} has shipped. It cost ${total}.
"""


def generate(root, count):
    for start in range(0, count, PER_FILE):
        numbers = range(start, min(count, start + PER_FILE))
        orders = [{"id": f"A-{10_000 + n}", "total": 20 + n} for n in numbers]
        path = f"orders-{start}.yaml"
        listed = "".join(SCENARIO.format(**order) for order in orders)
        (root / path).write_text(f"{MARKER}scenarios:\n{listed}", encoding="utf-8")
        plant_runs(root, {order["id"]: list(runs_of(order)) for order in orders}, path)


def runs_of(order):
    result = order | {"status": "shipped", "shipped_on": "2026-03-05", "items": ["desk lamp"]}
    for answer in ANSWERS:
        yield [exchange(answer.format(**order), call("get_order", result, order_id=order["id"]))]


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(count):
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder), count)
        command = [Path(sys.executable).with_name("skillguard"), "eval", folder, "--format", "json"]
        before = cpu_seconds()
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        seconds = cpu_seconds() - before
    section = report["evals"]
    failed = sum(section["first_broken_link"].values())
    print(
        f"{count:,} scenarios, {section['graded_runs']:,} runs ({failed:,} fail): {seconds:.1f} s"
    )


if __name__ == "__main__":
    most = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    measure(most // 10)
    measure(most)
