"""Rules for reading: in a terminal, and as the reference in the docs."""

from collections.abc import Iterable
from textwrap import fill, indent

from skillguard.core.finding import Rule
from skillguard.text.templating import render_template


def level(rule: Rule) -> str:
    return rule.severity + (", error under --strict" if rule.blocks_when_strict else "")


def explain_rule(rule: Rule) -> str:
    parts = [f"{rule.id} ({level(rule)})\n{rule.summary}.", fill(rule.why, 88)]
    parts.append(fill(f"What to do: {rule.help}", 88))
    examples = (("Bad", rule.bad), ("Good", rule.good))
    parts += [f"{label}:\n{indent(text, '    ')}" for label, text in examples if text]
    return "\n\n".join(parts) + "\n"


def list_rules(rules: Iterable[Rule]) -> str:
    ordered = _by_group(rules)
    width = max(len(rule.id) for rule in ordered)
    return "".join(
        f"{rule.id:{width}}  {rule.severity:7}  {rule.group:12}  {rule.summary}\n"
        for rule in ordered
    )


def rule_reference(rules: Iterable[Rule]) -> str:
    return render_template("docs/rules.md.j2", rules=_by_group(rules), level=level)


def _by_group(rules: Iterable[Rule]) -> list[Rule]:
    return sorted(rules, key=lambda rule: (rule.group, rule.id))
