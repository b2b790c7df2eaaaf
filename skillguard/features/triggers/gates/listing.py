"""What a client's listing leaves out: descriptions past its budget, or all of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.core.skill import Skill
from skillguard.features.triggers.listing import listed
from skillguard.features.triggers.settings import TriggersSettings
from skillguard.features.triggers.terms import stemmed_words

LISTING_OVER_BUDGET = Rule(
    "listing-over-budget",
    "warning",
    "routing",
    "The skills together are more than the client will list",
    "Past their budgets Claude Code and Copilot CLI drop whole descriptions, and Codex whole "
    "skills. A skill with no description in the listing is rarely chosen. Claude Code's smaller "
    "budget for 200k models, and skills for no client in particular, get a note.",
    "Shorten the longest descriptions, or split the collection into plugins.",
    bad="40 skills with 600-character descriptions in .github/skills/",
    good="40 skills with 180-character descriptions in .github/skills/",
    minutes=30,
)
LISTED_BY_NAME = Rule(
    "listed-by-name",
    "info",
    "routing",
    "Codex shows only the name, and most of the skill's queries share no word with it",
    "Codex 0.177 lists no descriptions, so no wording of one helps its model to choose.",
    "Name the skill in the words that its users would use.",
    bad="name: helper",
    good="name: pdf-forms",
    minutes=5,
)


class Budget(NamedTuple):
    client: str
    room: int
    """In characters, once the client's built-in skills have had theirs."""
    size: Callable[[Skill], int]
    loses: str = "descriptions"


def _own_size(skill: Skill) -> int:
    return len(skill.name) + len(listed(skill).text)


def _codex_size(skill: Skill) -> int:
    """It counts each line's bytes in tokens of four."""
    line = f"- {skill.name}: (file: r1/{skill.folder.rpartition('/')[2]}/SKILL.md)\n"
    return -(-len(line.encode(errors="replace")) // 4) * 4


CLAUDE_CODE = Budget("Claude Code", 23_650, lambda skill: _own_size(skill) + 5)
CLAUDE_CODE_200K = CLAUDE_CODE._replace(client="Claude Code with a 200k model", room=1_650)
COPILOT = Budget("Copilot CLI", 15_000, lambda skill: _own_size(skill) + 94)
CODEX = Budget("Codex", 21_500, _codex_size, "skills")

# The first that is passed is reported. Gemini CLI and opencode list everything.
_BUDGETS: Mapping[str, Sequence[tuple[Budget, Severity]]] = {
    "claude-code": ((CLAUDE_CODE, "warning"), (CLAUDE_CODE_200K, "info")),
    "copilot": ((COPILOT, "warning"),),
    "codex": ((CODEX, "warning"),),
    "spec": ((CLAUDE_CODE, "info"), (COPILOT, "info")),
}


def check_listings(catalogue: Iterable[Skill], setting: Callable[[str], int]) -> Iterator[Finding]:
    """Skills are installed by the folder, so each folder of skills is a listing of its own."""
    collections = defaultdict(list)
    for skill in catalogue:
        waits_for_a_file = skill.profile == "claude-code" and skill.fields.get("paths")
        if skill.model_invocable and skill.profile in _BUDGETS and not waits_for_a_file:
            collections[skill.folder.rpartition("/")[0]].append(skill)
    for skills in collections.values():
        longest = max(skills, key=_own_size)
        profile = next((skill.profile for skill in skills if skill.profile != "spec"), "spec")
        for budget, severity in _budgets(profile, setting(longest.path)):
            if (size := sum(map(budget.size, skills))) > budget.room:
                is_by_name = budget is CODEX
                yield LISTING_OVER_BUDGET.at(
                    longest.path,
                    longest.frontmatter.line("name" if is_by_name else "description"),
                    f"the {len(skills)} skills in this folder take {size:,} characters to list, "
                    f"and {budget.client} drops {budget.loses} past {budget.room:,}"
                    + ("" if is_by_name else "; this description is the longest"),
                    help="Split the collection into plugins." if is_by_name else None,
                    severity=severity,
                    key="",
                )
                break


def _budgets(profile: str, setting: int) -> Sequence[tuple[Budget, Severity]]:
    known, usual = _BUDGETS[profile], TriggersSettings().listing_budget
    if setting == usual:
        return known
    own = Budget("by `listing-budget` the client", setting, _own_size), known[0][1]
    return (own, *known) if setting < usual else (own,)


def check_name_alone(skill: Skill, positives: Sequence[str]) -> Iterator[Finding]:
    if skill.profile != "codex" or not skill.model_invocable:
        return
    name = {term for term, _ in stemmed_words(skill.name.replace("-", " "))}
    apart = [q for q in positives if name.isdisjoint(term for term, _ in stemmed_words(q))]
    if len(apart) > len(positives) / 2:
        message = (
            f"Codex shows its model only the name {quoted(skill.name)}, which shares no word with "
            f"{len(apart)} of {len(positives)} positive queries, such as {quoted(apart[0])}"
        )
        yield LISTED_BY_NAME.at(skill.path, skill.frontmatter.line("name"), message, key="")
