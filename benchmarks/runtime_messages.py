"""Writes the fingerprints by which a runtime's bare exception text is known.

    python benchmarks/runtime_messages.py --runtime PYTHON_PREFIX/lib NODE --authors SERVERS...

The phrases come from the runtimes' source and binaries. One is kept only if it has a word that
the authors of MCP servers seldom use, so "must be a positive integer" stays theirs. SERVERS are
clones of such servers, one folder each.
"""

import argparse
import re
import textwrap
from collections import Counter
from pathlib import Path

from skillguard.features.errors.wording.fingerprints import (
    FEWEST_WORDS,
    TABLE,
    fingerprint,
    words_of,
)

STRING = r"""[fr]?(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`)"""
RAISED = re.compile(
    rf"(?:raise [\w.]+\(|new \w*Error\(|Errorf\(|\bE\('ERR_\w+',|\b(?:msg|message) = \(?)"
    rf"\s*+((?:{STRING}[\s+]*+)++)"
)
C_STRING = re.compile(rb"(?<=\0)[A-Za-z%'][ -~]{10,160}(?=\0)")
NOT_A_MESSAGE = re.compile(r"==|!=|->|::|&&|\|\||[<>]=|;$|  |\w_\w+_\w|\) ?[{,]")
SLOT = re.compile(r"%(?:\(\w+\))?[-#.\d]*[lz]*[A-Za-z]?|\$?\{[^{}]*\}|\\n")
NOT_A_RUNTIME = re.compile(r"test|site-packages|idlelib|lib2to3|tkinter|turtle|distutils|curses")
COMMON_IN = 3
# Anyone's words for a bound or a type, however few servers happen to use them.
RULE_WORDS = """
zero non negative positive greater less equal than range bounds out between least most large small
long short exceed exceeds integer number numeric string boolean list array object empty length size
index permitted denied directory such exists timed unavailable digits characters unique
"""


def raised_in(text):
    for match in RAISED.finditer(text):
        yield "".join(part.lstrip("fr")[1:-1] for part in re.findall(STRING, match[1]))


def runtime_messages(root):
    for path in [root] if root.is_file() else sorted(root.rglob("*")):
        binary = path == root or ".so" in path.suffixes
        wanted = (binary or path.suffix == ".py") and path.is_file() and not path.is_symlink()
        if wanted and not NOT_A_RUNTIME.search(str(path.relative_to(root))):
            data = path.read_bytes()
            yield from raised_in(data.decode("latin-1"))
            strings = (found.decode() for found in C_STRING.findall(data)) if binary else ()
            yield from (text for text in strings if _is_c_message(text, path == root))


def _is_c_message(text, in_node):
    """Python's docstrings end in a stop; Node's help for its flags starts in lower case."""
    help_text = text[0].islower() if in_node else text.endswith(".")
    return not help_text and not NOT_A_MESSAGE.search(text)


def common_words(servers):
    used_by = Counter()
    for server in servers:
        files = (p for p in server.rglob("*") if p.suffix in (".py", ".ts", ".go") and p.is_file())
        texts = (text for path in files for text in raised_in(path.read_text(errors="ignore")))
        used_by.update({word.lower() for text in texts for word in words_of(SLOT.sub(" ", text))})
    return {word for word, count in used_by.items() if count >= COMMON_IN} | {*RULE_WORDS.split()}


def main(runtimes, servers):
    common, found = common_words(servers), set()
    for root in runtimes:
        for message in runtime_messages(root):
            quoted_slots_gone = re.sub(rf"""(['"])(?:{SLOT.pattern})\1""", " ", message)
            words = max(map(words_of, SLOT.split(quoted_slots_gone)), key=len)
            if len(words) >= FEWEST_WORDS and not common.issuperset(map(str.lower, words)):
                found.add(fingerprint(words))
    Path(TABLE).write_text(textwrap.fill(" ".join(sorted(found)), 100) + "\n", encoding="ascii")
    print(f"{len(found)} phrases; {len(common)} words are common")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Fingerprint the messages of runtimes.")
    parser.add_argument("--runtime", nargs="+", type=Path, required=True)
    parser.add_argument("--authors", nargs="+", type=Path, required=True)
    arguments = parser.parse_args()
    main(arguments.runtime, arguments.authors)
