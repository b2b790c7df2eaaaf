"""What is published when there is no report, so that an earlier GO does not stand."""

from __future__ import annotations

import traceback

from skillguard.clients.redaction import redact
from skillguard.core.problems import BadFile, CannotRun
from skillguard.github.context import Context
from skillguard.github.runner import Runner
from skillguard.github.sticky import post_comment
from skillguard.text.terminal import printable


def provenance(context: Context) -> str:
    """Markdown that names the commit and links to the run."""
    parts = [f"Commit {context.head[:7]}"] if context.head else []
    if context.run_url:
        parts.append(f"[full report and log]({context.run_url})")
    if context.event == "workflow_run":
        parts.append("as reported by the pull request's own run")
    return " · ".join(parts)


def cause_of(error: Exception, runner: Runner) -> str:
    """A crash may quote anything at all, so its details go to the log alone."""
    if isinstance(error, CannotRun | BadFile):
        return str(error)
    runner.show("".join(traceback.format_exception(error)))
    return f"internal fault ({type(error).__name__}). The log has the traceback; report it."


def publish_failure(context: Context, runner: Runner, comment_id: str | None, cause: str) -> None:
    """`comment_id` is None when comments are switched off."""
    # The runner masks secrets in the log, but nothing does in a comment.
    shown = redact(cause.replace(context.token, "***") if context.token else cause)
    text = (
        "## ⚠️ skillguard: no verdict\n\n"
        "The check could not finish, so this change has not been judged.\n\n"
        f"    {printable(shown)[:2000]}\n\n"
        f"{provenance(context)}\n"
    )
    runner.annotate("error", f"There is no verdict: {shown}")
    runner.set_outputs({"verdict": "error"})
    runner.add_summary(text)
    if comment_id is not None:
        post_comment(context, runner, comment_id, [text])
