"""Skills that are each odd in one way, to be put to real clients and to `lint` alike."""

import os
from pathlib import Path
from typing import NamedTuple

_BODY = "\n# Steps\n\n1. Read the table.\n2. Give the answer in one line.\n"
_WHEN = "Use when asked about tides."


class Odd(NamedTuple):
    path: str
    """From a folder of skills."""
    content: bytes
    meant: str
    """The description that its author means the model to see."""
    name: str
    link: str = ""
    """The part of `path` that is a symbolic link."""
    policy: str = ""
    is_manual: bool = False


def _odd(kind, *more, name=None, line="{}", meant=None, around="---\n{}\n---\n", **rest):
    """`line` is how the description is written, and `around` how the frontmatter is."""
    meant = f"Reads the {kind} table. {_WHEN}" if meant is None else meant
    fields = [f"name: {name or kind}"] * (name != "")
    fields += [f"description: {line.format(meant)}".rstrip()] * (line != "none")
    text = around.format("\n".join([*fields, *more])) + rest.pop("body", _BODY)
    content = text.replace("\n", rest.pop("newline", "\n")).encode(rest.pop("encoding", "utf-8"))
    return Odd(rest.pop("path", f"{kind}/SKILL.md"), content, meant, name or kind, **rest)


def _long(kind, size, word="tide "):
    return _odd(kind, meant=f"Reads the {kind} table. {_WHEN} {word * size}"[: size - 1] + ".")


ODD_SKILLS = {
    odd.path.rpartition("/")[0]: odd
    for odd in (
        _odd("plain"),
        _odd("crlf", newline="\r\n"),
        _odd("bom", encoding="utf-8-sig"),
        _odd("latin1", meant=f"Reads the marée table. {_WHEN}", encoding="latin-1"),
        _odd("utf16", encoding="utf-16"),
        _odd("comment-first", around="<!-- Generated -->\n---\n{}\n---\n"),
        _odd("blank-first", around="\n---\n{}\n---\n"),
        _odd("no-frontmatter", around=""),
        _odd("unclosed", around="---\n{}\n"),
        _odd("fence-space", around="--- \n{}\n--- \n"),
        _odd("empty-body", body=""),
        _odd("no-name", name=""),
        _odd("no-description", line="none"),
        _odd("empty-description", line='""'),
        _odd("colon", meant="Reads the colon table. Use when: asked about tides."),
        _odd("hash", meant=f"Reads table #7 of the almanac. {_WHEN}"),
        _odd("repeated-key", "license: MIT", "license: ISC"),
        _odd("tab-indent", "metadata:", "\tauthor: docs"),
        _odd("bad-quote", line='"{}'),
        _odd("mismatch", name="another-name"),
        _odd("upper", name="Upper", path="Upper/SKILL.md"),
        _odd("spaces", name="tide spaces"),
        _odd("under_score"),
        _odd("dotted.name"),
        _odd("slash", name="tides/slash"),
        _odd("prefixed", name="tides:prefixed"),
        _odd("marée"),
        _odd("-leading"),
        _odd("double--hyphen"),
        _odd("502"),
        _odd("long-" + "name" * 16),
        _long("description-1024", 1024),
        _long("description-1100", 1100),
        _long("description-2000", 2000),
        _long("multibyte", 700, "潮汐表 "),
        _odd("tag", meant=f"Reads the <table> element. {_WHEN}"),
        _odd("dashes", meant=f"Reads the dashes table --- all of it. {_WHEN}"),
        _odd("dashes-quoted", line='"{}"', meant=f"Reads the quoted table --- all of it. {_WHEN}"),
        _odd("dashes-manual", "# ---", "disable-model-invocation: true", is_manual=True),
        _odd("block", line="|\n  {}"),
        _odd("folded", line=">-\n  {}"),
        _odd("plain-multiline", line="\n  {}"),
        _odd("description-list", line="\n  - {}"),
        _odd("description-map", line="\n  text: {}"),
        _odd("description-number", meant="2024"),
        _odd("name-list", name="[name-list]"),
        _odd("for-users-quoted", 'user-invocable: "true"'),
        _odd("hint-list", "argument-hint: [harbour]"),
        _odd("hint-two", "argument-hint: [harbour] [day]"),
        _odd("tools-list", "allowed-tools:", "  - Read", "  - Grep"),
        _odd("tools-map", "allowed-tools:", "  Read: true"),
        _odd("metadata-nested", "metadata:", "  source:", "    kind: almanac"),
        _odd("metadata-text", "metadata: almanac"),
        _odd("compatibility-long", "compatibility: " + "Linux " * 100),
        _odd("license-list", "license: [MIT, ISC]"),
        _odd("manual", "disable-model-invocation: true", is_manual=True),
        _odd("manual-quoted", 'disable-model-invocation: "true"', is_manual=True),
        _odd("manual-underscore", "disable_model_invocation: true", is_manual=True),
        _odd("not-for-users", "user-invocable: false"),
        _odd("when", "when_to_use: For the times of high water."),
        _odd("paths", "paths: ['tides/*.csv']"),
        _odd("implicit-off", policy="policy:\n  allow_implicit_invocation: false\n"),
        _odd("implicit-on", policy="policy:\n  allow_implicit_invocation: true\n"),
        _odd("lowercase", path="lowercase/skill.md"),
        _odd("nested", path="group/nested/SKILL.md"),
        _odd("inner", path="plain/inner/SKILL.md"),
        _odd("hidden", path=".hidden/SKILL.md"),
        _odd("twin-a", name="twin"),
        _odd("twin-b", name="twin"),
        _odd("link-file", link="link-file/SKILL.md"),
        _odd("link-folder", link="link-folder"),
    )
}


def write_odd_skills(project: Path, folder: str) -> None:
    for odd in ODD_SKILLS.values():
        file = project / ("vendor" if odd.link else folder) / odd.path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(odd.content)
        if odd.link:
            link = project / folder / odd.link
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(os.path.relpath(project / "vendor" / odd.link, link.parent))
        if odd.policy:
            (file.parent / "agents").mkdir()
            (file.parent / "agents/openai.yaml").write_text(odd.policy)
