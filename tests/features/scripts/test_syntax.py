import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.features.scripts.read.javascript import read_javascript
from skillguard.features.scripts.read.python import read_python
from skillguard.features.scripts.read.shell import read_shell
from skillguard.features.scripts.read.shell_balance import imbalance

SHELL = r"""
usage() {
  cat <<-'END' # if
	don't "close ( this
	END
}
function twice {
  echo "${1:-"a b"} $(echo "it's" | tr '(' ')') ${#1} $#" done fi
}
case "$1" in
  if|do) echo $'\'' ;;
  (b) echo $(( (1 << 2) + 1 )) ;;
  *) list=(a "b c") ;;
esac
for ((i = 0; i < 2; i++)); do
  if [[ $i =~ ^(0|1)$ ]]; then
    echo `date` \
      fi
  else
    { echo a#b; } >&2
  fi
done < <(ls)
""".splitlines()


def faults(facts):
    return [mark.kind for mark in facts.marks if mark.kind.endswith(("syntax", "unparsed"))]


def bash_accepts(text):
    return not subprocess.run(["bash", "-n"], input=text.encode(), capture_output=True).returncode


def test_the_second_opinion_reads_valid_shell():
    text = "\n".join(SHELL) + "\n"
    assert bash_accepts(text)
    assert imbalance(text) is None


@given(st.sets(st.integers(0, len(SHELL) - 1), max_size=3))
def test_nothing_that_bash_accepts_is_a_syntax_fault(dropped):
    text = "".join(line + "\n" for number, line in enumerate(SHELL) if number not in dropped)
    assert not (bash_accepts(text) and "syntax" in faults(read_shell(text)))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("ls\nif true; then\n  ls\n", 2),
        ("ls\nfi\n", 2),
        ('echo "open\nls\n', 1),
        ("if true; then\n  ls\nelse\n  # later\nfi\n", 3),
        ("for f in *.yml 2>/dev/null; do\n  ls\ndone\n", 1),
        ("f() {\n  ls\n", 1),
    ],
)
def test_shell_faults(text, line):
    assert not bash_accepts(text)
    assert read_shell(text).first("syntax").span.line == line


@pytest.mark.parametrize(
    "text",
    [
        'print(f"{names["a"]}")',
        "print(f\"{'\\n'.join(names)}\")",
        'print(f"{\n  1\n}")',
        'print(f"""\n{"""a""" if a else """b c"""}\n""")',
        "type Pair = tuple[int, int]",
        "def first[T](items: list[T]) -> T: ...",
        "try:\n    pass\nexcept KeyError, OSError:\n    pass",
        'page = t"{name}"',
    ],
)
def test_newer_python_never_blocks(text):
    assert "syntax" not in faults(read_python(text))


@pytest.mark.parametrize(
    "text",
    [
        'print "a"',
        "return 1",
        "if a:\npass",
        'print(f"{a}"',
        "a = 1\nfrom __future__ import annotations",
    ],
)
def test_python_faults(text):
    with pytest.raises(SyntaxError):
        compile(text, sys.executable, "exec")
    assert faults(read_python(text)) == ["syntax"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("function f() {\n  return [1, 2];\n", ["likely-syntax"]),
        ("const a = 1;\nconst a = 2;\n", ["syntax"]),
        ("const a = /[({]/.test(`${'}'}`);\n", []),
        ("const a = 1 +* 2;\n", ["unparsed"]),
    ],
)
def test_javascript(text, expected):
    assert faults(read_javascript(text, False)) == expected


@given(st.text("ab \n\"'`$(){}[];#<\\é", max_size=30))
def test_any_text_can_be_read(text):
    for facts in (read_shell(text), read_python(text), read_javascript(text, True)):
        assert all(1 <= mark.span.line <= text.count("\n") + 1 for mark in facts.marks)
