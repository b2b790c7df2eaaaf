"""`skillguard lint`."""

import argparse

from skillguard.cli.common import report_on, workspace_from
from skillguard.core.problems import CannotRun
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
    parser.add_argument(
        "--unsafe-fixes",
        action="store_true",
        help="also those that could break users, such as renaming a published skill",
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.fix or arguments.diff:
        from skillguard.engine.fixes import apply_rewrite, as_patch, plan_fixes
        from skillguard.text.words import plural

        workspace = workspace_from(arguments)
        rewrites, left = plan_fixes(workspace, arguments.unsafe_fixes)
        if left:
            rules = ", ".join(sorted({finding.rule.id for finding in left}))
            count = plural(len(left), "fix", "fixes")
            tell(f"Left {count} that could break users ({rules}): see --diff --unsafe-fixes.")
        if arguments.diff:
            write("".join(map(as_patch, rewrites)))
            return 1 if rewrites else 0
        for rewrite in rewrites:
            apply_rewrite(workspace.tree.root, rewrite)
            tell(f"Fixed {rewrite.path}: {', '.join(sorted(rewrite.rules))}")
    elif arguments.unsafe_fixes:
        raise CannotRun("--unsafe-fixes alone changes nothing", "Add --fix or --diff.")
    return report_on(arguments, *static_stages())
