"""The verbs that descriptions use for what a skill does, in each of their forms."""

from functools import cache
from typing import Literal, NamedTuple

Form = Literal["base", "third", "gerund"]

_VERBS = """
adapt add adjust align analyse analyze annotate apply approve assemble assess assign attach
authenticate automate backfill bootstrap brainstorm break browse calculate cancel categorize choose
clarify classify clean clone collect combine communicate compare compile compose compress compute
conduct configure confirm connect consolidate consume continue convert coordinate copy create
critique customize debug decide decompose decrypt deduplicate define delete deploy derive describe
detect develop diagnose disable discover download draw edit eliminate embed enable encrypt enforce
enhance establish evaluate examine execute explain explore extend extract facilitate fetch fill
find finish fix formalize gather generate get handle harden harmonize identify implement improve
ingest initialize insert inspect install integrate interact interpret investigate learn localize
locate look maintain make manage manipulate merge migrate modernize modify move narrow normalize
obtain onboard optimise optimize orchestrate organise organize outline parse perform persist
populate predict prepare prevent prioritize produce proofread propose provision publish read
realign rebase rebuild recommend reconcile recover redact reduce refactor refine reformat register
remove rename render reorganize repair replace reproduce rerun resize resolve respond restore
restructure retrieve retry revert revise rewrite rotate run save scaffold scrape select send serve
set show simplify simulate sketch specify speed split standardize stop streamline strip submit
suggest summarise summarize switch synthesize take teach tidy transcribe transform translate
troubleshoot tune turn understand uninstall unzip upgrade upload validate verify visualize walk
wire wrap write
"""
# These start a noun phrase as often as a request: "test coverage", "design rationale".
_ALSO_NOUNS = """
access answer archive audit author benchmark build cache call capture change check commit design
document draft estimate export filter flag forecast format group import index label launch lint
list load log map measure mock model monitor open package place plan plot post process profile
prototype pull push query rank rate record release report request research review scan schedule
score search secure share sign sort start structure sync test trace track triage trigger update
"""


class Verb(NamedTuple):
    base: str
    form: Form
    also_noun: bool


def verb_of(word: str) -> Verb | None:
    return _forms().get(word.lower())


@cache
def _forms() -> dict[str, Verb]:
    forms: dict[str, Verb] = {}
    for bases, also_noun in ((_ALSO_NOUNS, True), (_VERBS, False)):
        for base in bases.split():
            # Spellings that are no words do no harm: nothing will ever match them.
            spellings: dict[Form, tuple[str, ...]] = {
                "third": (base + "s", base + "es", base[:-1] + "ies"),
                "gerund": (base.removesuffix("e") + "ing", base + base[-1] + "ing"),
                "base": (base,),
            }
            for form, words in spellings.items():
                forms |= dict.fromkeys(words, Verb(base, form, also_noun))
    return forms
