import pytest

from tests.support import rules_in

METADATA = {
    "version": '"1.0.0"',
    "domain": "coding",
    "role": "reference",
    "scope": "review",
    "output-format": "report",
    "triggers": "pdf form, acroform, fill a form, form fields, xfa",
}
LONG_BODY = "Fill each field from the table of values.\n" * 80


def lint(repo, body=LONG_BODY, **changes):
    fields = {key: value for key, value in (METADATA | changes).items() if value is not None}
    extra = "metadata:\n" + "".join(f"  {key}: {value}\n" for key, value in fields.items())
    repo.skill("pdf", body=body, extra=extra, under="skills/coding")
    return repo.report("lint")


def test_complete_skill_is_clean(repo):
    report = lint(repo, **{"related-skills": "pdf, coding-pdf, coding/pdf"})
    assert (report["skills"][0]["profile"], report["findings"]) == ("router", [])


@pytest.mark.parametrize(
    ("changes", "rule", "severity"),
    [
        ({"role": None}, "router-metadata-missing", "error"),
        ({"domain": "codeing"}, "router-metadata-value", "error"),
        ({"version": "1.0"}, "router-metadata-value", "error"),
        ({"archetypes": "[tactical, bold]"}, "router-metadata-value", "error"),
        ({"response_profile": "{verbosity: loud}"}, "router-metadata-value", "error"),
        ({"completeness": "120"}, "router-metadata-value", "error"),
        ({"triggers": "a1, a2, a3, a4"}, "trigger-count", "error"),
        ({"triggers": "[a1, a2, a3, a4, a5, a6, a7, a8, a9]"}, "trigger-count", "error"),
        ({"triggers": "a1, a2, a3, a4, A1"}, "trigger-duplicate", "warning"),
        ({"triggers": "a1, a2, a3, a4, Data"}, "trigger-generic", "warning"),
        ({"anti_triggers": "acro"}, "trigger-cancelled", "warning"),
        ({"related-skills": "gone"}, "related-skill-missing", "warning"),
        ({"role": "implementation"}, "router-few-examples", "warning"),
    ],
)
def test_one_fault_gives_one_finding(repo, changes, rule, severity):
    assert [(f["rule"], f["severity"]) for f in lint(repo, **changes)["findings"]] == [
        (rule, severity)
    ]


def test_size_floor_counts_bytes(repo):
    assert rules_in(lint(repo, "e" * 1500)) == ["router-too-small"]
    assert rules_in(lint(repo, "é" * 1500)) == []


def test_limits_and_values_are_settings(repo):
    repo.write("skillguard.toml", '[router]\nmin-triggers = 1\nmin-bytes = 0\ndomains = ["law"]')
    assert lint(repo, "Fill it.", domain="law", triggers="acroform")["findings"] == []


def test_the_same_keys_with_other_values_are_not_this_dialect(repo):
    extra = "metadata:\n  domain: finance\n  role: analyst\n  triggers: invoice, receipt"
    repo.skill("pdf", extra=extra)
    report = repo.report("lint")
    assert (report["skills"][0]["profile"], report["findings"]) == ("spec", [])
