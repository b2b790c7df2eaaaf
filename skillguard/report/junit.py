"""JUnit XML. A case fails exactly when it blocks, and missing evidence is skipped, not passed."""

from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from skillguard.engine.report_shape import FindingEntry, Report
from skillguard.engine.verdict import blocks
from skillguard.text.terminal import printable


def render_junit(report: Report) -> str:
    """One suite for each skill or other file, and one case for each rule that it breaks."""
    subjects: dict[str, defaultdict[str, list[FindingEntry]]] = {
        path: defaultdict(list) for path in _checked_paths(report)
    }
    for finding in report["findings"]:
        subject = finding.get("skill", finding["path"])
        subjects.setdefault(subject, defaultdict(list))[finding["rule"]].append(finding)
    root = Element("testsuites", name="skillguard")
    suites = {path: _suite(root, path, subjects[path]) for path in sorted(subjects)}
    for gap in report["not_tested"]:
        for path in gap["paths"]:
            if path not in suites:
                suites[path] = SubElement(root, "testsuite", name=printable(path))
            case = _case(suites[path], path, f"not tested: {gap['kind']}")
            remedy = gap.get("advice") or f"Run: {gap['command']}"
            SubElement(case, "skipped", message=printable(f"{gap['missing']}. {remedy}"))
    for element in (root, *root):
        for name, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(name, str(len(element.findall(f".//{tag}"))))
    for suite in root:
        suite.set("skipped", str(len(suite.findall(".//skipped"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _checked_paths(report: Report) -> list[str]:
    subjects = (entry["path"] for entry in report.get("inventory", ()) if not entry["test"])
    return [*(skill["path"] for skill in report["skills"]), *subjects]


def _suite(root: Element, path: str, by_rule: dict[str, list[FindingEntry]]) -> Element:
    suite = SubElement(root, "testsuite", name=printable(path))
    if not by_rule:
        _case(suite, path, "no findings")
    for rule, findings in sorted(by_rule.items()):
        case = _case(suite, path, rule)
        case.set("file", printable(findings[0]["path"]))
        if blocking := list(filter(blocks, findings)):
            message = printable(blocking[0]["message"])
            failure = SubElement(case, "failure", message=message, type=printable(rule))
            failure.text = _details(blocking)
        if others := [finding for finding in findings if not blocks(finding)]:
            SubElement(case, "system-out").text = _details(others)
    return suite


def _case(suite: Element, path: str, name: str) -> Element:
    return SubElement(suite, "testcase", classname=printable(path), name=printable(name))


def _details(findings: Sequence[FindingEntry]) -> str:
    """`printable` also removes the control characters that XML cannot hold."""
    return "\n".join(
        printable(
            f"{f['path']}:{f['line']}: {'' if f.get('new', True) else 'existing '}"
            f"{f['severity']}: {f['message']}. {f['help']}"
        )
        for f in findings
    )
