"""An example is part of a tool's definition, or of a prompt that goes with the tools."""

import json
import re

from tests.tools_support import GOOD, entry

SERVER = f"""\
from mcp.server import MCPServer
from pydantic import BaseModel
server = MCPServer("orders")
GET_ORDER_DESCRIPTION = {GOOD!r}
class Order(BaseModel):
    status: str
"""


def listing(repo, *tools, flags=()):
    repo.write("tools.json", {"tools": list(tools)})
    return repo.report("tools", "--strict", *flags)


def as_parameter(repo, example):
    return listing(repo, entry(required=[], **json.loads(f"{{{example}}}")))


def as_schema(repo, example):
    return listing(repo, entry() | {"inputSchema": {"type": "object"} | json.loads(example)})


def as_entries(repo, example):
    given = json.loads(example)
    return listing(repo, *(entry() | one for one in (given if example[0] == "[" else [given])))


def as_python(repo, example):
    is_function = example.startswith("def")
    code = f"@server.tool()\n{example}" if is_function else f"{example}\ndef get_order(): ..."
    repo.write("server.py", f"{SERVER}{code}\n")
    return repo.report("tools", "--strict")


def as_signatures(repo, example):
    tools = []
    for name, given in re.findall(r"(\w+)\((.*)\)", example):
        names = given.replace("...25 more", ", ".join(f"p{n}" for n in range(25))).split(", ")
        tools.append(entry(name, **{each: {"type": "string"} for each in names}))
    return listing(repo, *tools)


def as_response(repo, example):
    return listing(repo, entry(output={key: {"type": "string"} for key in json.loads(example)}))


def as_responses(repo, example):
    pairs = re.findall(r"(\w+) -> \W+(\w+)", example)
    return listing(repo, *(entry(name, output={key: {"type": "string"}}) for name, key in pairs))


def described(example):
    return dict(re.findall(r"^(\w+): (.*)", example, re.M))


def with_prompt(repo, example):
    """The good prompt is set against the tools of the bad example."""
    tools = {"get_order": GOOD, "list_orders": "Lists a customer's orders."}
    tools |= {"refund_order": "Refunds an order.", "search_archive": "Searches older orders."}
    tools |= described(example.rule.bad) | described(example)
    tools.pop("prompt", None)
    repo.write("system-prompt.md", described(example).get("prompt", example) + "\n")
    repo.write("skillguard.toml", '[tools]\nsystem_prompts = ["system-prompt.md"]\n')
    return listing(repo, *(entry(name, text) for name, text in tools.items()))


def overlapping(repo, example):
    tools = described(example.rule.bad) | described(example)
    return listing(repo, *(entry(name, text) for name, text in tools.items()))


def reworded(repo, example):
    listing(repo, entry())
    repo.commit()
    return listing(repo, entry(description=example), flags=["--base", "HEAD"])


def named_file(repo, example):
    repo.write("package.json", {"name": "orders"})
    repo.write("src/server.ts", 'server.tool("get_order", "Gets an order.", {}, async () => {});')
    return listing(repo, entry(), flags=["tools.json", example.split()[-1]])


def after_a_tool(repo, example):
    repo.write("server.py", f"{SERVER}@server.tool()\ndef get_order(): ...\n{example}\n")
    return repo.report("tools")


def spelt_out(repo, example):
    text = re.sub(r"<U\+(\w+)>", lambda found: chr(int(found[1], 16)), example)
    text = text.replace("<2,048 more characters>", "x" * 2048)
    return listing(repo, entry(description=text))


SCENES = {
    **dict.fromkeys(("tool-hidden-text", "tool-text-cut"), spelt_out),
    **dict.fromkeys(("tool-name-refused", "tool-annotations-contradict"), as_entries),
    "tool-schema-refused": as_schema,
    "server-prints-to-stdout": after_a_tool,
    "tools": as_parameter,
    **dict.fromkeys(("parameter-required-undeclared", "tool-schema-invalid"), as_schema),
    **dict.fromkeys(("tool-name-duplicate", "tool-name-invalid"), as_entries),
    **dict.fromkeys(("parameter-untyped", "response-schema-missing", "tool-not-static"), as_python),
    **dict.fromkeys(
        (
            *("prompt-ambiguous-precedence", "prompt-contradiction", "prompt-partial-overlap"),
            *("prompt-mismatched-assumption", "prompt-restates-tool", "prompt-unknown-tool"),
        ),
        with_prompt,
    ),
    "parameter-count": as_signatures,
    "response-field-cryptic": as_response,
    "response-inconsistent": as_responses,
    "response-unbounded": lambda repo, example: as_python(repo, f"def {example}: ..."),
    "tool-count": lambda repo, example: listing(
        repo, *(entry(f"t{n}", f"Does task{n}.") for n in range(int(example.split()[5])))
    ),
    "tool-definitions-not-found": named_file,
    "tool-description-regressed": reworded,
    "tool-description-smell": lambda repo, example: listing(repo, entry(description=example)),
    "tool-overlap": overlapping,
    "tool-token-budget": lambda repo, example: listing(
        repo, entry(description=GOOD + " See the field." * (9000 if example.is_bad else 1))
    ),
}
