import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.core.settings import Settings
from skillguard.features.tools.rubric.assess import assess
from skillguard.features.tools.rules.checks import check_tools
from skillguard.features.tools.rules.prompt import check_prompt
from skillguard.subjects.tools.entry import tool_from_entry
from tests.tools_support import ORDER_ID, entry

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
LIST = {"type": "array", "items": TEXT}


def check(*entries):
    tools = [tool_from_entry(each, "tools.json", line) for line, each in enumerate(entries, 1)]
    findings = check_tools([assess(tool) for tool in tools], tools, Settings())
    return {finding.rule.id: finding for finding in findings}


def test_a_well_made_tool_has_no_finding():
    assert check(entry(output={"status": TEXT})) == {}


def with_schema(schema):
    return entry() | {"inputSchema": schema}


@pytest.mark.parametrize(
    ("rule", "entries", "words"),
    [
        ("tool-name-invalid", [entry("Get order")], "`Get order`"),
        ("tool-name-duplicate", [entry(), entry()], "line 1"),
        ("parameter-unexplained", [entry(since=TEXT | {"description": "Since"})], "`since`"),
        ("parameter-untyped", [entry(since={"description": "Earliest day"})], "`since`"),
        (
            "parameter-effect-unstated",
            [entry(required=[], mode=TEXT | {"description": "Scan mode"})],
            "`mode`",
        ),
        ("parameter-default-unstated", [entry(required=[])], "`order_id`"),
        ("parameter-count", [entry(**{f"p{i}": ORDER_ID for i in range(21)})], "21"),
        ("parameter-required-undeclared", [entry(required=["id"])], "`id`"),
        ("tool-schema-invalid", [entry(a={"type": "text"})], "`properties.a.type`: `text` is not"),
        ("tool-schema-invalid", [entry(a={"$ref": "#/$defs/A"})], "#/$defs/A"),
        ("tool-schema-invalid", [with_schema({"type": "array"})], "object"),
        ("tool-schema-invalid", [entry("a"), with_schema(None)], "no input schema"),
        ("tool-schema-invalid", [entry(output={"a": {"type": 5}})], "output schema"),
        ("tool-count", [{"name": f"t{i}", "parameters": None} for i in range(101)], "101"),
        ("tool-token-budget", [entry(a=TEXT | {"default": "x" * 110_000})], "`get_order`"),
        (
            "tool-overlap",
            [
                entry("search_kb", "Search the knowledge base for articles matching a query."),
                entry("find_docs", "Finds articles in the knowledge base."),
            ],
            "`find_docs`",
        ),
        ("response-schema-missing", [entry()], "`get_order`"),
        ("response-field-cryptic", [entry(output={"f1": TEXT, "id": TEXT, "x": NUMBER})], "d `f1`"),
        ("response-unbounded", [entry("list_orders", output={"orders": LIST})], "no limit"),
        (
            "response-inconsistent",
            [entry("a", output={"order_id": TEXT}), entry("b", output={"orderId": TEXT})],
            "`b` returns `orderId`, where `a` returns `order_id`",
        ),
        (
            "response-inconsistent",
            [entry("a", output={"order_id": TEXT}), entry("b", output={"order_id": NUMBER})],
            "as number",
        ),
        (
            "response-inconsistent",
            [entry("a", output={"items": LIST}), entry("b", output={"results": LIST})],
            "under `results`",
        ),
    ],
)
def test_each_fault_is_named(rule, entries, words):
    assert words in check(*entries)[rule].message


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Remove the first element of a list.", "Remove the last element of a list."),
        ("Create entities in the graph.", "Delete entities in the graph."),
        ("Finds orders by customer.", "Searches orders by customer. Use tool_a for exact matches."),
    ],
)
def test_tools_that_differ_or_say_how_do_not_overlap(one, other):
    assert "tool-overlap" not in check(entry("tool_a", one), entry("tool_b", other))


def test_a_bounded_list_and_a_clients_pattern_are_fine():
    tool = entry("list_orders", output={"orders": LIST}, limit=NUMBER, q={"pattern": r"\p{L}"})
    assert {"response-unbounded", "tool-schema-invalid"}.isdisjoint(check(tool))


KEYS = ["type", "properties", "required", "items", "anyOf", "$ref", "$schema", "description", "a"]
JSON = st.recursive(
    st.sampled_from([None, True, 3, "object", "array", "#/properties/a", "http://["]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


@given(JSON)
def test_any_schema_is_checked_without_a_crash(value):
    schema = {"type": "object", "properties": {"a": value}}
    found = check(
        {"name": "list_a", "inputSchema": schema, "outputSchema": schema},
        {"name": "list_b", "inputSchema": value, "outputSchema": value},
    )
    assert "tool-description-smell" in found


TOOLS = [
    tool_from_entry(each, "tools.json")
    for each in (
        entry(
            "get_order",
            "Looks up one order and returns its status, items and total. Do not use this for "
            "refunds. Only covers orders placed this year. Does not return payment details.",
        ),
        entry(
            "list_orders", "Lists orders. Returns at most 20 orders. Use this for order history."
        ),
        entry("sign_in", "Opens a session. Always call this first."),
        entry("drop_order", "Permanently deletes an order."),
    )
]


def prompt_findings(text):
    return list(check_prompt("system-prompt.md", f"# Rules\n\n{text}\n", TOOLS, complete=True))


@pytest.mark.parametrize(
    ("text", "rule", "other_side"),
    [
        ("Use get_order to process refunds.", "contradiction", "Do not use this for refunds."),
        ("Never use list_orders for order history.", "contradiction", "Use this for order history"),
        ("Use get_order for all orders.", "partial-overlap", "Only covers orders placed"),
        ("Always call `list_orders` first.", "ambiguous-precedence", "Always call this first."),
        ("list_orders gives up to 100 orders.", "mismatched-assumption", "at most 20"),
        ("get_order returns the payment details.", "mismatched-assumption", "Does not return pay"),
        ("Call get_order with the `verbose` parameter.", "mismatched-assumption", "`order_id`"),
        ("drop_order is reversible.", "mismatched-assumption", "Permanently"),
        ("get_order returns an order's status, items and total.", "restates-tool", "Looks up"),
        ("Call fetch_order when asked.", "unknown-tool", "`fetch_order`"),
    ],
)
def test_a_conflict_quotes_both_sides(text, rule, other_side):
    (finding,) = prompt_findings(text)
    assert (finding.rule.id, finding.line) == (f"prompt-{rule}", 3)
    assert text.replace("`", "'") in finding.message
    assert other_side in finding.message


@pytest.mark.parametrize(
    "text",
    [
        "Never use get_order for refunds.",
        "Use get_order when a customer gives an order number.",
        "Call sign_in first, then list_orders.",
        "If they have no order number, call list_orders first.",
        "Do not call drop_order without asking.",
        "Show the last 5 orders from list_orders.",
        "Use the order_id from the receipt, and use snake_case for keys.",
        "Call mcp__mail__send_mail to confirm.",
        "```\nCall fetch_order.\n```",
    ],
)
def test_a_prompt_that_agrees_has_no_finding(text):
    assert prompt_findings(text) == []
