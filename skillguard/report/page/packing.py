"""Keeps a large report small: the details that do not fit are compressed, for the script."""

import json
import re
import zlib
from base64 import b64encode
from enum import IntEnum

PAGE_BYTES = 2_800_000
_SLOT = re.compile(r"<slot (\d+)>")
_STAND_IN = (
    '<p class="packed" data-part="{}">Packed: reading this takes scripts, '
    "or a page made with <code>--verbose</code>.</p>"
)


class Need(IntEnum):
    """How much a reader without scripts needs a part."""

    BLOCKING = 0
    OVERVIEW = 1
    DETAIL = 2
    SAID_ELSEWHERE = 3


class Packer:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._needs: list[Need] = []

    def slot(self, part: str, need: Need) -> str:
        """What stands for the part until `fill`. Escaped text cannot look like it."""
        self._parts.append(part)
        self._needs.append(need)
        return f"<slot {len(self._parts) - 1}>"

    def fill(self, page: str, limit: int | None) -> tuple[str, str]:
        """The page with as many parts as fit in `limit` bytes, and the others packed."""
        packed = dict(enumerate(self._parts))
        sizes = [len(part.encode(errors="replace")) for part in self._parts]
        room = limit - len(page.encode(errors="replace")) if limit else sum(sizes)
        if sum(sizes) > room:
            room -= len(_pack(packed)) + len(packed) * len(_STAND_IN.format(len(packed)))
        for number in sorted(packed, key=self._needs.__getitem__):
            if sizes[number] <= max(room, len(_STAND_IN)):
                room -= sizes[number]
                del packed[number]

        def content(slot: re.Match[str]) -> str:
            number = int(slot[1])
            return _STAND_IN.format(number) if number in packed else self._parts[number]

        return _SLOT.sub(content, page), _pack(packed) if packed else ""


def _pack(parts: dict[int, str]) -> str:
    return b64encode(zlib.compress(json.dumps(parts).encode())).decode()
