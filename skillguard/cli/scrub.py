"""`skillguard scrub`."""

import argparse

from skillguard.core.problems import BadFile, CannotRun
from skillguard.engine.opening import open_workspace
from skillguard.files.console import tell, write
from skillguard.files.storage import write_atomically
from skillguard.logger.scrub import Scrubbed, destination_of, is_folder, scrub
from skillguard.subjects.traces.find import named_traces
from skillguard.text.words import plural
from skillguard.workspace.request import Request


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("traces", nargs="+", metavar="TRACE", help="a trace in any format, or a folder of them")
    add("--output", "-o", metavar="FILE", help="or a folder (default: the skill's evals/traces/)")
    add("--skills", default=".", metavar="PATH", help="where the skills are (default: .)")
    add("--remove", action="append", default=[], metavar="TEXT", help="a name to remove as well")
    add("--force", action="store_true", help="write the trace even if a verdict changes")
    add("--config", metavar="FILE", help="the settings file (default: skillguard.toml)")


def run(arguments: argparse.Namespace) -> int:
    workspace = open_workspace(Request((arguments.skills,), "scrub", arguments.config))
    traces = [trace for name in arguments.traces for trace in named_traces(workspace.tree, name)]
    output = arguments.output
    if len(traces) > 1 and output and not is_folder(output):
        raise CannotRun("there are several traces and one --output", "End it with / for a folder.")
    written = refused = 0
    for trace in traces:
        try:
            result = scrub(workspace, trace, arguments.remove)
        except BadFile as problem:
            if not trace.optional:
                raise
            tell(f"Passed over {problem.path}: {problem.cause}.")
            continue
        for fault in result.original.faults:
            tell(f"{fault.source}:{fault.line}: warning: {fault.message}")
        if result.changed and not arguments.force:
            tell(
                f"{trace.path} was not written: without its personal data, the verdict changes at "
                f"{', '.join(result.changed[:5])}. Give --force to accept that."
            )
            refused += 1
        elif not (result.skills or output):
            tell(
                f"{trace.path} was not written: it loads none of this repository's skills. "
                "Name theirs with --skills, or a file to write with --output."
            )
            refused += not trace.optional
        else:
            _deliver(result, destination_of(workspace, result, output))
            written += 1
    if written:
        tell("Read before you commit: private details in prose and code are not recognised.")
    return 0 if written and not refused else 1


def _deliver(result: Scrubbed, destination: str) -> None:
    if destination == "-":
        write(result.content.decode())
    else:
        write_atomically(destination, result.content)
    if result.changed:
        proof = f"the verdict changed at {', '.join(result.changed[:5])}"
    elif result.skills:
        proof = f"same verdicts on {plural(result.constraints, 'constraint')}"
    else:
        proof = "coverage not compared, as it loads no skill found here"
    tell(
        f"Wrote {destination}: {result.original_size:,} → {len(result.content):,} bytes; "
        f"{plural(result.names, 'name')} and "
        f"{plural(result.emails, 'email address', 'email addresses')} replaced; {proof}."
    )
