"""From bytes as people save them to clean text, and back."""

import codecs

from skillguard.core.problems import BadFile

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def detect_encoding(start: bytes) -> str:
    """The codec for a file that begins with `start`."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if len(start) >= 4:
        if start[1] == start[3] == 0 and start[0] and start[2]:
            return "utf-16-le"
        if start[0] == start[2] == 0 and start[1] and start[3]:
            return "utf-16-be"
    return "utf-8-sig"


def decode(data: bytes, path: str, errors: str = "strict") -> str:
    """Text with no byte order mark and LF line ends."""
    encoding = detect_encoding(data[:4])
    try:
        text = data.decode(encoding.removesuffix("-sig"), errors).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise BadFile(
            path,
            f"the file is not valid {encoding.removesuffix('-sig').upper()} text "
            f"(byte 0x{error.object[error.start]:02X})",
            "Save it with the UTF-8 encoding.",
            data.count(b"\n", 0, error.start) + 1,
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def saved_like(original: bytes, text: str) -> bytes:
    """With the encoding and line ends of `original`."""
    encoding = detect_encoding(original[:4])
    if encoding == "utf-8-sig" and not original.startswith(codecs.BOM_UTF8):
        encoding = "utf-8"
    elif original.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        encoding, text = f"{encoding}-be", f"\ufeff{text}"  # Python would use its own byte order.
    before = original.decode(encoding)
    if "\r\n" not in before:
        return text.encode(encoding)
    # Where the line ends are mixed, each line that stays keeps its own.
    ends: dict[str, list[str]] = {}
    for line in reversed(before.split("\n")[:-1]):
        ends.setdefault(line.removesuffix("\r"), []).append("\r\n" if line[-1:] == "\r" else "\n")
    *lines, last = text.split("\n")
    ended = (line + (ends.get(line) or ["\r\n"]).pop() for line in lines)
    return ("".join(ended) + last).encode(encoding)


def refuse_lfs_pointer(text: str, path: str) -> None:
    if text.startswith("version https://git-lfs"):
        raise BadFile(path, "it is a Git LFS pointer, not the file", "Run: git lfs pull")
