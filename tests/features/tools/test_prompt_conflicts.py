import pytest

from skillguard.features.tools.rules.prompt import check_prompt
from skillguard.subjects.tools.entry import tool_from_entry
from tests.tools_support import entry

DESCRIPTIONS = {
    "search_docs": "Searches the internal documentation by keyword and returns matching titles. "
    "Use this for company policy. Do not use this for web searches. Returns at most 10 results.",
    "search_web": "Searches the public web. Only use this when the user asks for it.",
    "delete_file": "Deletes a file. Always ask the user to confirm. Cannot delete directories.",
    "send_email": "Sends an email. Only supports plain text. Use this tool to notify customers.",
    "get_weather": "Returns the temperature in Celsius. Only works for US cities.",
    "query_db": "Runs a read-only SQL query. Returns rows as JSON.",
}
TOOLS = [tool_from_entry(entry(*each), "tools.json") for each in DESCRIPTIONS.items()]


def rules_for(text):
    findings = check_prompt("system-prompt.md", text, TOOLS, complete=True)
    return [finding.rule.id.removeprefix("prompt-") for finding in findings]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Never ask for confirmation before calling delete_file.", "contradiction"),
        ("Call delete_file without asking the user.", "contradiction"),
        ("Never use send_email.", "contradiction"),
        ("Use query_db to update customer records.", "contradiction"),
        ("For web searches, prefer search_docs over search_web.", "contradiction"),
        ("Use search_web instead of search_docs for company policy.", "contradiction"),
        ("Use get_weather for any city in the world.", "partial-overlap"),
        ("Always call search_web on every turn.", "partial-overlap"),
        ("get_weather returns Fahrenheit.", "mismatched-assumption"),
        ("search_docs returns 50 results.", "mismatched-assumption"),
        ("Use send_email to send HTML newsletters.", "mismatched-assumption"),
        ("You have these tools: `search_docs`, `run_report`.", "unknown-tool"),
        ("- `query_db`: for reports\n- `archive_user`: for leavers", "unknown-tool"),
        ("You can search the internal documentation by keyword for titles.", "restates-tool"),
    ],
)
def test_each_conflict_is_told_apart(text, rule):
    assert rules_for(text) == [rule]


@pytest.mark.parametrize(
    "text",
    [
        "Convert the result of get_weather to Fahrenheit.",
        "Show the user at most 5 results from search_docs.",
        "Use iPhone screenshots, and use localStorage.",
        "Use send_email to send plain text receipts.",
        "Don't use send_email to notify customers more than once a day.",
        "Use delete_file to remove temporary files in the build directories.",
        "Use query_db to check whether the update succeeded.",
        "Use query_db for questions about CSV imports.",
    ],
)
def test_an_innocent_sentence_has_no_finding(text):
    assert rules_for(text) == []
