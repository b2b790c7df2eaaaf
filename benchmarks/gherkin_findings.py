"""How many scenarios of a Gherkin suite get a finding: an upper bound on the disputed ones.

Usage: python benchmarks/gherkin_findings.py [-v] SUITE_FOLDER...
"""

import sys
from bisect import bisect_right
from pathlib import Path

from skillguard.core.problems import BadFile
from skillguard.features.criteria.read.gherkin import parse_feature
from skillguard.features.criteria.rules.quality import check_feature
from skillguard.files.encoding import decode


def measure(folder: Path, verbose: bool) -> str:
    total = flagged = unreadable = 0
    paths = sorted(path for path in folder.rglob("*.feature") if path.is_file())
    for path in paths:
        try:
            feature = parse_feature(decode(path.read_bytes(), path.name), path.name)
        except BadFile as problem:
            unreadable += 1
            if verbose:
                print(f"  {path}:{problem.line}: {problem.cause}")
            continue
        starts = [scenario.line for scenario in feature.scenarios]
        findings = list(check_feature(feature, strict=False, min_negative_ratio=0))
        hit = {bisect_right(starts, finding.line) for finding in findings}
        total += len(starts)
        flagged += len(starts) if 0 in hit else len(hit)  # A background belongs to them all.
        for finding in findings if verbose else ():
            print(f"  {finding.rule.id}: {finding.message}")
    return (
        f"{folder.name}: {flagged} of {total} scenarios ({flagged / max(total, 1):.1%}); "
        f"{unreadable} of {len(paths)} files refused by the official parser"
    )


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        if argument != "-v":
            print(measure(Path(argument), "-v" in sys.argv))
