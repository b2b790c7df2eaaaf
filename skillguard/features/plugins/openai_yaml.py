"""agents/openai.yaml, in which a skill gives Codex its icons and its invocation policy."""

from collections.abc import Iterator, Mapping

from skillguard.core.finding import Finding, quoted
from skillguard.features.plugins.paths import absence
from skillguard.features.plugins.rules import OPENAI_YAML
from skillguard.features.plugins.shapes import ANY, SWITCH, TEXT, Shape, matching, mismatches
from skillguard.features.plugins.source import Source, label
from skillguard.files.tree import Tree
from skillguard.subjects.plugins.model import holds, inside, mapping
from skillguard.text.words import nearest
from skillguard.workspace.skills import read_skill

_ICONS = ("icon_small", "icon_large")
_SECTIONS: Mapping[str, Mapping[str, Shape]] = {
    "interface": {
        **dict.fromkeys(("display_name", "short_description", "default_prompt", *_ICONS), TEXT),
        "brand_color": matching('"#RRGGBB", in quotes', r"#[0-9A-Fa-f]{6}"),
    },
    "policy": {"allow_implicit_invocation": SWITCH, "products": ANY},
    "dependencies": {"tools": [{"type!": TEXT, "value!": TEXT}]},
}
_HOMES = {key: section for section, keys in _SECTIONS.items() for key in keys}


def check_openai_yaml(tree: Tree, plugin_root: str | None, source: Source) -> Iterator[Finding]:
    if source.value is None:
        return
    yield from mismatches(source, OPENAI_YAML, source.value, _SECTIONS)
    fields = mapping(source.value)
    places = [(key,) for key in fields if key not in _SECTIONS]
    for address in [*places, *((s, key) for s in _SECTIONS for key in mapping(fields.get(s)))]:
        meant = address[-1] if address[-1] in _HOMES else nearest(address[-1], _HOMES, 0.85)
        if meant and (right := (_HOMES[meant], meant)) != address:
            message = f"Codex ignores {label(address)}"
            yield source.at(OPENAI_YAML, address, message, help=f"Write it as {label(right)}.")
    skill = inside(source.path, "../..")
    is_manual = read_skill(tree, inside(skill, "SKILL.md")).fields.get("disable-model-invocation")
    if is_manual is True and "allow_implicit_invocation" not in source.text:
        message = "Codex still chooses this skill, though it sets `disable-model-invocation`"
        remedy = "Add `allow_implicit_invocation: false` under `policy`."
        yield source.at(OPENAI_YAML, ("policy",), message, help=remedy)
    shelves = [inside(root, "assets") for root in (skill, plugin_root) if root is not None]
    for key in _ICONS:
        written, address = mapping(fields.get("interface")).get(key), ("interface", key)
        if not isinstance(written, str) or not written:
            continue
        path = inside(skill, written)
        if any(holds(shelf, path) for shelf in shelves):
            yield from absence(tree, source, address, "", path, OPENAI_YAML)
        else:
            message = f"Codex drops the icon {quoted(written)}, which is not under `assets/`"
            yield source.at(OPENAI_YAML, address, message, help="Copy it to the skill's `assets/`.")
