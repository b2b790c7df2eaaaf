from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from skillguard.core.finding import FILE_INVALID, Gap
from skillguard.report.junit import render_junit
from tests.github_support import made_up_report


def parsed(report):
    return ElementTree.fromstring(render_junit(report).encode())


def test_only_what_blocks_fails_and_missing_evidence_is_skipped():
    root = parsed(
        made_up_report(
            FILE_INVALID.at("a/evals/q.json", 4, "cut off", skill="a/SKILL.md"),
            FILE_INVALID.at("b/SKILL.md", 1, "old debt")._replace(new=False),
            FILE_INVALID.at("tools.json", 1, "mild", severity="warning"),
            skills=("a/SKILL.md", "b/SKILL.md", "c/SKILL.md"),
            gaps=[Gap("triggers", "no queries", "skillguard init", ("c/SKILL.md",))],
        )
    )
    counts = {s.get("name"): (s.get("tests"), s.get("failures"), s.get("skipped")) for s in root}
    assert counts == {
        "a/SKILL.md": ("1", "1", "0"),
        "b/SKILL.md": ("1", "0", "0"),
        "c/SKILL.md": ("2", "0", "1"),
        "tools.json": ("1", "0", "0"),
    }
    assert (root.get("tests"), root.get("failures")) == ("5", "1")
    assert root.findtext(".//failure").startswith("a/evals/q.json:4: error: cut off")
    assert "existing error: old debt" in root.findtext(".//system-out")


@given(st.text(st.characters() | st.sampled_from('\0\x1b\ufffe\udcff<&"]>')))
def test_any_text_gives_well_formed_xml(text):
    root = parsed(made_up_report(FILE_INVALID.at(text, 1, text)))
    assert len(root.findall(".//failure")) == 1
