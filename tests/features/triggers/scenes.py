"""An example is a query file, a skill's wording, or a change to either."""

import itertools
import re
from collections import defaultdict

import pytest

from tests.model_support import ModelServer, calls
from tests.triggers_support import (
    PDF,
    PDF_POSITIVES,
    described_catalogue,
    keyword_catalogue,
    keyword_skill,
    write_queries,
)

BASE = ("triggers", "--base", "HEAD")


def as_queries(repo, example):
    repo.skill("pdf", PDF)
    repo.write(f"skills/pdf/evals/triggers.{'json' if example[0] == '[' else 'yaml'}", example)
    return repo.report("triggers")


def counted(repo, example):
    half = range(int(re.search(r"\d+", example)[0]) // 2)
    repo.skill("pdf", PDF)
    write_queries(repo, "pdf", [f"merge {n} PDFs" for n in half], [f"book {n} seats" for n in half])
    return repo.report("triggers")


def as_paths(repo, example):
    repo.skill("pdf-forms")
    repo.write(example.split("\n")[0], [{"query": "Fill in my form", "should_trigger": True}])
    return repo.report("triggers")


def describe(repo, name, line):
    repo.skill(name, line.partition("description: ")[2])


def pasted(repo, example):
    describe(repo, "pdf", example)
    write_queries(repo, "pdf", ["put these two scanned contracts into one file for me"])
    return repo.report("lint")


def reworded(before, positives=()):
    def scene(repo, example):
        repo.skill("pdf", PDF)
        repo.skill("trips", "Plans holidays. Use for travel plans, flights and hotels.")
        repo.skill("cook", "Writes recipes. Use when asked what to cook.")
        describe(repo, "changed", before or example.rule.good)
        if positives:
            write_queries(repo, "changed", positives, ["book a table for two"])
        repo.commit()
        describe(repo, "changed", example.split("\n")[-1])
        return repo.report(*BASE)

    return scene


def two_descriptions(repo, example):
    for line in example.split("\n"):
        repo.skill(*line.split(": "))
    return repo.report("triggers")


def two_skills(repo, example):
    first, second = re.findall(r"([\w-]+): +triggers: (.*)", example)
    keyword_skill(repo, *first)
    write_queries(repo, "pdf", [f"{verb} pdf {n}" for verb in ("merge", "split") for n in "123"])
    repo.commit()
    keyword_skill(repo, *second)
    return repo.report(*(BASE if example.rule.id == "queries-stolen" else ["triggers"]))


def scored(positives, negatives):
    def scene(repo, example):
        keyword_skill(repo, "a", example.removeprefix("triggers: "))
        write_queries(
            repo,
            "a",
            *(
                [f"{text} {n}" for text in texts for n in range(10)]
                for texts in (positives, negatives)
            ),
        )
        return repo.report("triggers")

    return scene


def recall(repo, example):
    keyword_skill(repo, "pdf", "merge")
    hits = round(float(example.split()[1]) * 50)
    write_queries(repo, "pdf", [f"{'merge' if n < hits else 'join'} {n} files" for n in range(50)])
    return repo.report("triggers")


def listing(repo, example):
    length = int(re.search(r"(\d+)-character", example)[1])
    for number in range(40):
        repo.skill(f"s{number}", (f"w{number} " * length)[:length], under=".github/skills")
    return repo.report("triggers")


def named(repo, example):
    path = repo.skill(example.removeprefix("name: "), under=".agents/skills")
    queries = [{"query": "complete this PDF form", "should_trigger": True}]
    repo.write(path.replace("SKILL.md", "evals/trigger_eval.json"), queries)
    return repo.report("triggers")


def not_invoked(repo, example):
    described_catalogue(repo)
    repo.skill("pdf", PDF, extra=example)
    return repo.report("triggers")


def changed_queries(repo, example):
    keyword_catalogue(repo)
    repo.commit()
    write_queries(
        repo, "pdf", PDF_POSITIVES[1:] if example.is_bad else [*PDF_POSITIVES, "merge it"]
    )
    return repo.report(*BASE)


def dropped_trigger(repo, example):
    keyword_catalogue(repo)
    repo.commit()
    write_queries(repo, "pdf", PDF_POSITIVES[:3])
    if not example.is_bad:
        repo.commit()
    keyword_skill(repo, "pdf", "merge, split, rotate")
    return repo.report(*BASE)


def record(repo, fires=lambda query: query in PDF_POSITIVES, runs=1):
    def script(request):
        return calls("Skill", skill="pdf") if fires(request.messages[-1].content) else "none"

    with ModelServer(script) as model:
        repo.run("triggers", "skills/pdf", "--record", "--runs", runs, *model.flags())


def fired_in(is_affected):
    def scene(repo, example):
        times = int(example.split()[2])
        turns = defaultdict(itertools.count)
        described_catalogue(repo)
        record(repo, lambda query: is_affected(query) and next(turns[query]) < times, runs=3)
        return repo.report("triggers")

    return scene


def removed_recording(repo, example):
    described_catalogue(repo)
    record(repo)
    repo.commit()
    repo.git("rm", example.rule.bad.split()[-1])
    if not example.is_bad:
        record(repo)
    return repo.report(*BASE)


def edited_after_recording(repo, example):
    described_catalogue(repo)
    record(repo)
    repo.skill("pdf", PDF + " Also crops.")
    if not example.is_bad:
        record(repo)
    return repo.report("triggers")


def crashing(repo, example):
    keyword_skill(repo, "a", "alpha")
    with pytest.MonkeyPatch.context() as patch:
        if example.is_bad:  # No input is known to crash a router.
            patch.setattr("skillguard.features.triggers.keyword.Keywords.hits", _crash)
        return repo.report("triggers")


def _crash(_, query):
    raise IndexError(query)


SCENES = {
    **dict.fromkeys(
        (
            *("query-conflict", "query-duplicate", "query-format-unknown", "query-placeholder"),
            *("query-cut", "query-set-empty", "query-set-one-sided", "query-unlabelled"),
        ),
        as_queries,
    ),
    "query-set-small": counted,
    "query-file-orphaned": as_paths,
    "queries-pasted": pasted,
    "description-broadened": reworded("description: Formats SQL."),
    "exclusion-removed": reworded(None),
    "uses-dropped": reworded("description: Merges PDFs, signs visa forms."),
    "routing-regressed": reworded(None, [f"complete and sign form {n}" for n in range(10)]),
    "descriptions-overlap": two_descriptions,
    "queries-contested": two_skills,
    "queries-stolen": two_skills,
    "trigger-fpr": scored(["an outage"], ["a syntax error"]),
    "trigger-precision": scored(["set a stop loss"], ["the risk of rain"]),
    "trigger-recall": scored(["set a stop loss", "limit my losses"], ["book a table"]),
    "trigger-recall-target": recall,
    "listing-over-budget": listing,
    "listed-by-name": named,
    "skill-not-routable": not_invoked,
    "queries-removed": changed_queries,
    "regression-hidden": dropped_trigger,
    "query-unstable": fired_in(PDF_POSITIVES.__contains__),
    "edge-case-unstable": fired_in(lambda query: not query.strip()),
    "edge-case-crash": crashing,
    "routing-evidence-weakened": removed_recording,
    "trigger-recording-stale": edited_after_recording,
}
