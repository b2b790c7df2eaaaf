from hypothesis import given
from hypothesis import strategies as st

from skillguard.github.runner import Runner, escape_message, escape_property
from tests.github_support import commands_in, read_outputs

ACTIONS = {"GITHUB_ACTIONS": "true"}
PIECES = ["\n", "\r", "::", "::error::x", "##[error]x", "::add-mask::", "%0A", ",", "a", " ", "é"]
awkward = st.lists(st.sampled_from(PIECES)).map("".join)


def test_escapes():
    assert escape_message("50%0A\r\na:b,c") == "50%250A%0D%0Aa:b,c"
    assert escape_property("50%\na:b,c") == "50%25%0Aa%3Ab%2Cc"


@given(awkward)
def test_no_text_issues_a_command(text):
    log = []
    runner = Runner(log.append, ACTIONS)
    runner.show(text)
    runner.say(text)
    runner.annotate("warning", text, file=text, line=3)
    (command,) = commands_in("".join(log))
    assert command.name == "warning"
    assert command.properties == {"title": "skillguard", "file": text, "line": "3"}


def test_each_stop_has_its_own_token():
    log = []
    runner = Runner(log.append, ACTIONS)
    runner.show("a")
    runner.show("a")
    assert log[0] != log[3]


def test_annotations_keep_to_the_runners_limits():
    log = []
    runner = Runner(log.append, ACTIONS)
    for level in ["error"] * 12 + ["warning"]:
        runner.annotate(level, "x" * 5000)
    commands = commands_in("".join(log))
    assert [command.name for command in commands] == ["error"] * 10 + ["warning"]
    assert len(commands[0].message) == 4096


def test_a_value_cannot_set_another_output(tmp_path):
    path = tmp_path / "output"
    Runner(print, {"GITHUB_OUTPUT": str(path)}).set_outputs({"report": "é\nverdict=go"})
    assert read_outputs(path) == {"report": "é\nverdict=go"}
