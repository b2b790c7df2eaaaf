"""The fingerprint by which GitHub's code scanning knows a line from one commit to the next."""

import re
from collections import Counter

_WINDOW = 100
_END_OF_FILE = "\uffff"


def line_hashes(content: bytes, count: int) -> list[str]:
    """For the first `count` lines: a base-37 hash of the next 100 UTF-16 units but for blanks."""
    text = re.sub("[ \t]", "", re.sub("\r\n?", "\n", content.decode(errors="replace")))
    lines = text.split("\n")[:count]
    padded = text + _END_OF_FILE + "\0" * _WINDOW
    seen: Counter[int] = Counter()
    hashes, start = [], 0
    for line in lines:
        value = 0
        units = memoryview(padded[start : start + _WINDOW].encode("utf-16")).cast("H")
        for unit in units[1 : _WINDOW + 1]:  # The first is the byte-order mark.
            value = (value * 37 + unit) % 2**64
        seen[value] += 1
        hashes.append(f"{value:x}:{seen[value]}")
        start += len(line) + 1
    return hashes
