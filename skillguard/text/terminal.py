"""Keeps the user's text from acting on a terminal or a CI log."""


def printable(text: str) -> str:
    text = visible(text)
    # A CI runner obeys "##[" anywhere in a line, and "::" at its start.
    text = text.replace("##[", "## [")
    return text.replace("::", ": :", 1) if text.lstrip().startswith("::") else text


def visible(text: str) -> str:
    """One line, with control and invisible characters spelt out."""
    return text if text.isprintable() else "".join(map(_visible, text))


def _visible(character: str) -> str:
    # The joiners hold emoji and several scripts together.
    if character.isprintable() or character in "\u200c\u200d":
        return character
    return " " if character.isspace() else character.encode("unicode_escape").decode()
