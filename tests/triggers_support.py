"""Small catalogues with labelled queries."""

import json

from skillguard.core.document import Document
from skillguard.core.skill import Skill

PDF = (
    "Merges, splits, rotates and compresses PDF documents. Use when asked to combine PDF files, "
    "extract pages or shrink a scanned document. Do not use for spreadsheets or slide decks."
)
FORMS = "Fills in tax and visa application forms. Use when asked to complete or sign form fields."
SQL = "Tunes slow Postgres queries. Use when asked to read an explain plan or choose an index."
PDF_POSITIVES = [
    "merge these two PDF files",
    "split this PDF into pages",
    "rotate the scanned pages",
    "compress my PDF document",
    "combine the scanned contracts",
]
NEGATIVES = ["why is this Postgres query slow", "sign my visa form", "book a table for two"]


def write_queries(repo, skill, positives, negatives=NEGATIVES, path=None):
    entries = [(text, True) for text in positives] + [(text, False) for text in negatives]
    lines = [f"  - {{query: {json.dumps(t)}, should_trigger: {json.dumps(e)}}}" for t, e in entries]
    path = path or f"skills/{skill}/evals/triggers.yaml"
    repo.write(path, "\n".join(["version: 1", "queries:", *lines, ""]))
    return path


def keyword_skill(repo, name, triggers, anti=""):
    extra = f"metadata:\n  triggers: {triggers}" + (f"\n  anti_triggers: {anti}" if anti else "")
    return repo.skill(name, f"Handles {name}. Use when asked for {name}.", extra=extra)


def described_catalogue(repo):
    for name, description in (("pdf", PDF), ("forms", FORMS), ("sql", SQL)):
        repo.skill(name, description)
    write_queries(repo, "pdf", PDF_POSITIVES)


def keyword_catalogue(repo):
    keyword_skill(repo, "pdf", "merge, split, rotate, compress, combine")
    keyword_skill(repo, "forms", "visa form, tax form")
    write_queries(repo, "pdf", PDF_POSITIVES)


def skill_in(report, name):
    return next(skill for skill in report["skills"] if skill["name"] == name)


def new_findings(report, rule):
    return [f for f in report["findings"] if f["rule"] == rule and f["new"]]


def in_memory(name, description="", **metadata):
    path = f"skills/{name}/SKILL.md"
    fields = {"name": name, "description": description, "metadata": metadata}
    return Skill(path, "spec", name, Document(path, fields, {}), b"", 0, 1)
