"""Findings as diagnostics, quick fixes and explanations."""

import re

from lsprotocol import types
from pygls.uris import from_fs_path

from skillguard.core.finding import Finding, Rule
from skillguard.core.fix import Fix
from skillguard.lsp.buffer import Buffer
from skillguard.report.markdown_blocks import MarkdownWriter
from skillguard.report.reference import level

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Hint,
}


def diagnostic(buffer: Buffer, finding: Finding) -> types.Diagnostic:
    # One that the baseline accepts blocks nothing, so it must not look as if it did.
    is_accepted = finding.new is False
    return types.Diagnostic(
        buffer.range_of(buffer.span_of(finding)),
        f"{finding.message}. {finding.help}" + " (In the baseline.)" * is_accepted,
        _SEVERITIES["info" if is_accepted else finding.severity],
        code=finding.rule.id,
        source="skillguard",
    )


def quick_fix(buffer: Buffer, finding: Finding, can_move: bool) -> types.CodeAction | None:
    edit = finding.fix and _workspace_edit(buffer, finding.fix, can_move)
    if not (finding.fix and edit):
        return None
    return types.CodeAction(
        finding.fix.title + ("" if finding.fix.safe else " (may break its users)"),
        types.CodeActionKind.QuickFix,
        [diagnostic(buffer, finding)],
        is_preferred=finding.fix.safe,
        edit=edit,
    )


def _workspace_edit(buffer: Buffer, fix: Fix, can_move: bool) -> types.WorkspaceEdit | None:
    """None for what the protocol cannot do: a file's mode, encoding and line ends."""
    if fix.edits:
        edits = [types.TextEdit(buffer.range_of(edit.span), edit.text) for edit in fix.edits]
        return types.WorkspaceEdit({buffer.uri: edits})
    if can_move and fix.new_path and (target := from_fs_path(f"{buffer.root}/{fix.new_path}")):
        return types.WorkspaceEdit(document_changes=[types.RenameFile(buffer.uri, target)])
    return None


def explanation(rule: Rule) -> str:
    """Markdown. A house rule's words are the repository's, so they are escaped."""
    line = MarkdownWriter().line
    parts = [
        f"**{rule.id}** ({level(rule)}): {line(rule.summary)}.",
        line(rule.why),
        line(rule.help),
    ]
    for label, example in (("Bad", rule.bad), ("Good", rule.good)):
        if example:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", example))])
            parts.append(f"{label}:\n\n{fence}\n{example}\n{fence}")
    return "\n\n".join(parts)
