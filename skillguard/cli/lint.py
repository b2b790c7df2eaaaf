"""`skillguard lint`."""

import argparse

from skillguard.cli.common import report_on, workspace_from
from skillguard.engine.policy import Policy
from skillguard.engine.stages import static_stages
from skillguard.files.console import tell, write
from skillguard.workspace.flags import add_common_flags


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_flags(parser)
    fixing = parser.add_mutually_exclusive_group()
    fixing.add_argument("--fix", action="store_true", help="make the safe fixes, then lint")
    fixing.add_argument(
        "--diff", action="store_true", help="print the safe fixes as a patch; exit 1 if any"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.fix or arguments.diff:
        from skillguard.features.lint.fixes import apply_fix, as_patch, plan_fixes

        workspace = workspace_from(arguments)
        policy = Policy(workspace)
        policy.validate()
        fixes = plan_fixes(workspace, lambda found: policy.grade(policy.unsuppressed(found)))
        if arguments.diff:
            write("".join(map(as_patch, fixes)))
            return 1 if fixes else 0
        for fix in fixes:
            apply_fix(workspace, fix)
            tell(f"Fixed {fix.path}: {', '.join(fix.rules)}")
    return report_on(arguments, *static_stages())
