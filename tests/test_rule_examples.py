"""Each rule's bad example fires the rule, and its good example does not.

A folder of tests/ says how its rules' examples are laid out, in a `scenes.py` whose `SCENES` maps a
rule's id, or else its group, to `scene(repo, example)`. That puts the example in place and returns
the JSON report of a command.
"""

from importlib import import_module

import pytest

from skillguard.engine.registry import all_rules
from tests.support import PROJECT, findings_of

TABLES = [
    import_module(".".join(path.relative_to(PROJECT).with_suffix("").parts)).SCENES
    for path in sorted((PROJECT / "tests").rglob("scenes.py"))
]
SCENES = {name: scene for table in TABLES for name, scene in table.items()}


class Example(str):
    """The text of a rule's example, which knows its `rule` and whether it `is_bad`."""

    def __new__(cls, rule, is_bad):
        example = super().__new__(cls, rule.bad if is_bad else rule.good)
        example.rule, example.is_bad = rule, is_bad
        return example


@pytest.mark.parametrize("kind", ["bad", "good"])
@pytest.mark.parametrize("name", all_rules())
def test_example(repo, name, kind):
    rule = all_rules()[name]
    scene = SCENES.get(name) or SCENES.get(rule.group)
    assert scene, f"Add {name} to SCENES in its feature's tests/features/*/scenes.py"
    report = scene(repo, Example(rule, kind == "bad"))
    if kind == "bad":
        assert findings_of(report, name), report["findings"]
    else:
        assert findings_of(report, name) + findings_of(report, "file-invalid") == []


def test_each_scene_is_for_a_rule_and_has_no_rival():
    names = [name for table in TABLES for name in table]
    assert sorted(names) == sorted(SCENES)
    assert set(names) <= {*all_rules(), *(rule.group for rule in all_rules().values())}
