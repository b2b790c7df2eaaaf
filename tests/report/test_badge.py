from xml.etree import ElementTree

import pytest

from skillguard.core.finding import FILE_INVALID
from skillguard.report.render import render
from tests.github_support import made_up_report

ERROR = FILE_INVALID.at("a/SKILL.md", 1, "broken")


@pytest.mark.parametrize(
    ("report", "message"),
    [
        (made_up_report(), "GO"),
        (made_up_report(ERROR, ERROR), "NO-GO, 2 errors"),
        (made_up_report(ERROR._replace(new=False)), "GO, 1 old error"),
        (made_up_report(skills=()), "nothing checked"),
    ],
)
def test_the_badge_says_how_things_stand(report, message):
    svg = ElementTree.fromstring(render(report, "badge"))
    assert [text.text for text in svg.findall(".//{*}text")] == ["skillguard", message]
