"""Coverage of the head beside that of the base, and of the lines between them that changed."""

from functools import cache

from skillguard.core.measurement import Measurement
from skillguard.features.coverage.gate import gate_change
from skillguard.features.coverage.run.run import CoverageRun
from skillguard.features.coverage.summary import count, total
from skillguard.workspace.change import Change


def compare(change: Change, head: CoverageRun) -> Measurement:
    # A skill that is new in the head cannot be assumed in the base, and the base is never recorded.
    names = {skill.name for skill in change.base.catalogue} if head.options.assume_loaded else set()
    assumed = [name for name in head.options.assume_loaded if name in names]
    base = CoverageRun(
        change.base, head.options._replace(assume_loaded=assumed, list_untested=False)
    )
    after = head.measurement()
    if change.touches_skills:
        before = base.measurement()
    else:
        base, before = head, after
    findings, skills = list(after.findings), dict(after.skills)
    changed_lines = cache(change.changed_lines)
    for path, section in head.sections.items():
        old = base.sections.get(change.base_path(path) or "")
        was_tested = bool(old and old.get("traces"))
        if not (was_tested or section.get("traces")):
            continue
        if "traces" not in section:
            section = head.sections[path] = head.section(path, [])
            skills[path] = {"coverage": section}
        if old and was_tested:
            section["base"] = total([old])
            section["base_sure"] = old["sure"]
        for entry in section["constraints"]:
            lines = range(entry["line"], entry["end_line"] + 1)
            entry["changed"] = not changed_lines(entry["path"]).isdisjoint(lines)
        section["changed"] = count([entry for entry in section["constraints"] if entry["changed"]])
        findings += gate_change(path, section, old, head.settings(path))
    suite, old_suite = after.sections["coverage"], before.sections["coverage"]
    suite["changed"] = total([s["changed"] for s in head.sections.values() if "changed" in s])
    if old_suite["skills"]:
        suite["base"] = total([old_suite])
    return after._replace(findings=findings, skills=skills).against(before)
