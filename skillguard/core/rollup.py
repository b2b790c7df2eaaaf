"""A habit that runs through a whole server warns only where it matters most."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from skillguard.core.finding import Finding, Rule


def worst_few(
    findings: Sequence[Finding],
    rule: Rule,
    most: int,
    group: Callable[[Finding], Hashable],
    need: Callable[[Finding], float] = lambda finding: finding.magnitude,
    base: Iterable[Finding] = (),
    matters: Callable[[Finding], bool] = lambda finding: True,
) -> list[Finding]:
    """In each group, the `most` warnings of `rule` in greatest need stay, and the rest become info.

    After the worst, one stays only if it `matters`.

    What is new since `base` is ranked apart, so that old debt does not crowd it out. Leave the
    base's own findings whole: one that moves up the ranking would otherwise look worsened.
    """
    before = {(old.path, old.key): old.magnitude for old in base if old.rule is rule}
    groups: defaultdict[Hashable, list[int]] = defaultdict(list)
    for place, finding in enumerate(findings):
        if finding.rule is rule and finding.severity == "warning":
            is_new = finding.magnitude > before.get((finding.path, finding.key), -1)
            groups[group(finding), is_new].append(place)
    rolled = list(findings)
    for places in groups.values():
        places.sort(key=lambda at: (-need(findings[at]), findings[at].path, findings[at].line))
        kept = [places[0], *(at for at in places[1:] if matters(findings[at]))][:most]
        for place in set(places) - set(kept):
            rolled[place] = findings[place]._replace(severity="info")
        if rest := len(places) - len(kept):
            worst = findings[places[0]]
            others = f"{rest} more in this server {'is' if rest == 1 else 'are'} listed as info"
            rolled[places[0]] = worst._replace(message=f"{worst.message}; {others}")
    return rolled


def spare_templates(
    findings: Iterable[Finding], is_template: Callable[[str], bool]
) -> list[Finding]:
    """A server that a skill ships as a pattern to copy is not one that a model calls."""
    return [
        f._replace(severity="info") if f.severity == "warning" and is_template(f.path) else f
        for f in findings
    ]
