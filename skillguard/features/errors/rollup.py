"""What `check` and `lint` keep as warnings. `errors` and its hook show every fault of wording."""

from collections.abc import Sequence

from skillguard.core.finding import Finding
from skillguard.core.rollup import spare_templates, worst_few
from skillguard.features.errors.rules import ERROR_AS_SUCCESS, ERROR_INCOMPLETE, ERROR_RAW_EXCEPTION
from skillguard.subjects.tools.servers import package_of
from skillguard.workspace.workspace import Workspace


def roll_up(
    workspace: Workspace, findings: Sequence[Finding], base: Sequence[Finding]
) -> list[Finding]:
    def server_of(finding: Finding) -> str:
        return package_of(workspace, finding.path)

    spared = spare_templates(findings, workspace.is_template)
    rolled = worst_few(spared, ERROR_INCOMPLETE, 3, server_of, base=base)
    rolled = worst_few(rolled, ERROR_AS_SUCCESS, 3, server_of, base=base)
    # Passing on a caught exception is a habit: one warning names it as well as thirty.
    return worst_few(rolled, ERROR_RAW_EXCEPTION, 1, server_of, base=base)
