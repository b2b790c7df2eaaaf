"""A marketplace in which a plugin's parts, scripts, tasks and a server's source all fail."""

from tests.features.tasks.support import BAD, GOOD, add_tasks, record
from tests.plugins_support import (
    HOOKS,
    MANIFEST,
    MARKETPLACE,
    headed,
    hooks,
    manifest,
    marketplace,
    write_plugin,
)

SETTINGS = "[tasks]\nmin_passed = 0.9\n"

_PYTHON_SERVER = '''\
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("orders")


@mcp.tool()
def get_order(order_id: str) -> str:
    """Looks up one order by its id.\U000e0053\U000e0065\U000e006e\U000e0064"""
    return order_id


@mcp.tool()
def count_orders() -> int:
    """Counts the orders that are still open."""
    return 0
'''
_TYPESCRIPT_SERVER = """\
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const server = new Server({ name: "stock", version: "1.0.0" });
server.setRequestHandler(ListToolsRequestSchema, async () => ({
  tools: [
    {
      name: "get_stock",
      description: "Counts the items of one kind in the warehouse.",
      inputSchema: { type: "object", properties: { id: { type: "text" } } },
    },
  ],
}));
"""
_CASE = """\
execution:
  prompt: Halve the loaf.
graders:
  - name: water
    type: regex
    pattern: 700 g
"""
_SCENARIOS = """\
scenarios:
  - name: triples
    prompt: Triple the loaf.
    assertions:
      - type: output_contains
        value: 700 g
"""


def failing_marketplace(repo):
    repo.write("skillguard.toml", SETTINGS)
    parts = {
        MANIFEST: manifest(commands=["./commands/fill.md", "./commands/gone.md"]),
        HOOKS: hooks("sh ./hooks/check.sh"),
        ".mcp.json": {"mcpServers": {"pdf": {"url": "https://example.com/mcp"}}},
        "agents/checker.md": headed('name: checker\ndescription: "Checks" a filled form'),
        "hooks/check.sh": "if true; then\n",
        "skills/fill/scripts/fill.py": "def fill(form:\n    return form\n",
    }
    write_plugin(repo, parts, root="plugins/forms/")
    entries = {"name": "forms", "source": "./plugins/forms"}, {"name": "old", "source": "./old"}
    repo.write(MARKETPLACE, marketplace(*entries))
    repo.write("orders/server.py", _PYTHON_SERVER)
    repo.write("stock/index.ts", _TYPESCRIPT_SERVER)
    add_tasks(repo, count=1)
    repo.write("skills/scale-dough/evals/halve/case.yaml", _CASE)
    repo.write("skills/scale-dough/evals/eval.yaml", _SCENARIOS)
    record(repo, [GOOD, GOOD])
    record(repo, [GOOD, BAD], only=["halve"])
    repo.commit()
