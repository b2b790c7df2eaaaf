"""A small requirements document, and a good answer about it."""

from skillguard.features.criteria.read.file import criteria_from
from skillguard.files.documents import parse_document

LOCKOUT = "When a user fails to sign in 5 times, the system must lock the account."
PRD = f"""\
# Accounts

Version: 1.2

## Sign-in

- FR-1: {LOCKOUT}
- FR-2: An admin must be able to export the member list as CSV.
"""
SAVED = "prd.criteria.yaml"


def scenario(**changes):
    return {
        "title": "The fifth failure locks the account",
        "given": "a standard-user whose account has 4 failed attempts",
        "when": 'they sign in with the password "wrong"',
        "then": "the account is locked",
        "negative": False,
        "priority": "P0",
        "testType": "e2e",
        **changes,
    }


def answer(*scenarios, **changes):
    negative = scenario(
        title="The fourth does not",
        given="a standard-user whose account has 3 failed attempts",
        then="the account is not locked",
        negative=True,
    )
    return {
        "scenarios": list(scenarios or (scenario(), negative)),
        "preconditions": [],
        "dataRequirements": ["an account with 4 failures"],
        "nfrTags": ["Security", "made-up"],
        "confidence": 0.9,
        "unknowns": ["How long the lock lasts"],
        **changes,
    }


def saved(repo, path=SAVED):
    return criteria_from(parse_document(repo.read(path), path)).criteria


def snapshot(repo):
    files = (path for path in repo.path.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path: path.read_bytes() for path in files}
