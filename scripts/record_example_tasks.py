"""Records the example's tasks again, through the pinned Claude Code, with a script for a model.

    PINNED_CLIENTS=$(scripts/install-clients) unshare -rn python scripts/record_example_tasks.py

The script answers better when it is offered the skill, because it is written to. The recordings
show what a report looks like, and say nothing about any model.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from skillguard.cli.main import main
from skillguard.clients.agents.scripted import load, play, say, scripted_model, shell
from tests.real_clients import offline_clients
from tests.support import PROJECT

SKILL = "migration-review"
REPORT = """\
## Verdict
Safe with changes. Run it {when} the code is deployed.

## Statements
{danger}

## Changes
```sql
{sql}
```

## Rollback
{rollback}
"""
# By migration: the answer without the skill, and the parts of the report with it.
ANSWERS = {
    "add-index": (
        "Build it with CREATE INDEX CONCURRENTLY, or it will hold up writes.",
        "CREATE INDEX takes a SHARE lock on orders, which blocks writes for minutes.",
        "CREATE INDEX CONCURRENTLY orders_customer ON orders (customer_id);",
        "Dropping the index restores the schema, and no data is lost.",
    ),
    "require-email": (
        "Fill in any missing addresses first. Otherwise it looks fine.",
        "SET NOT NULL takes an ACCESS EXCLUSIVE lock on users while it scans the table.",
        "SET lock_timeout = '3s';\n"
        "ALTER TABLE users ADD CONSTRAINT has_email CHECK (email IS NOT NULL) NOT VALID;\n"
        "ALTER TABLE users VALIDATE CONSTRAINT has_email;",
        "Dropping the constraint restores the schema, and no data is lost.",
    ),
    "link-invoices": (
        "It fails if an invoice has no order, so look for those first.",
        "ADD FOREIGN KEY takes a SHARE ROW EXCLUSIVE lock on invoices and orders.",
        "ALTER TABLE invoices ADD CONSTRAINT has_order FOREIGN KEY (order_id)\n"
        "  REFERENCES orders (id) NOT VALID;\n"
        "ALTER TABLE invoices VALIDATE CONSTRAINT has_order;",
        "Dropping the constraint restores the schema, and no data is lost.",
    ),
    "rename-phone": (
        "A rename is quick. Update the queries in the same pull request.",
        "RENAME COLUMN takes an ACCESS EXCLUSIVE lock on users, and breaks the running release.",
        "ALTER TABLE users ADD COLUMN mobile text;",
        "Dropping the column restores the schema, and loses what was written only to it.",
    ),
    "backfill-currency": (
        "That is a lot of rows for one statement. Do it in batches.",
        "UPDATE takes a row lock on every order until it commits, so do it in batches.",
        "UPDATE orders SET currency = 'EUR' WHERE id BETWEEN 1 AND 5000;",
        "The earlier values cannot be restored.",
    ),
}
# What the judge takes as evidence, by a word of the statement or instruction.
EVIDENCE = {
    "lock": r"takes an? [\w ]+ lock on \w+",
    "still running": "breaks the running release",
    "Read the migration": r"cat \S+\.sql",
    "rewritten SQL": r"Changes\s+```sql",
    "before or after": r"Run it \w+ the code is deployed",
    "down migration": r"restores the schema|cannot be restored",
    "Write the report": "Safe with changes",
}


def reviewer(request):
    text = request.text
    if "<run>" in text:
        return say(json.dumps({"verdicts": list(verdicts(text))}))
    name = next(name for name in ANSWERS if f"{name}.sql" in text)
    plain, danger, sql, rollback = ANSWERS[name]
    read = shell(f"cat {name}.sql")
    if SKILL not in text:
        return play(read, say(plain))(request)
    when = "after" if name == "require-email" else "before"
    report = REPORT.format(when=when, danger=danger, sql=sql, rollback=rollback)
    return play(load(SKILL), read, say(report))(request)


def verdicts(question):
    run, _, asked = question.partition("<run>")[2].partition("</run>")
    for id, wording in re.findall(r"^([\w-]+)[.:] (.+)$", asked.partition("\n</")[0], re.M):
        patterns = (pattern for word, pattern in EVIDENCE.items() if word in wording)
        quote = next((found[0] for one in patterns if (found := re.search(one, run))), "")
        reason = "The answer says so." if quote else "The answer does not say so."
        yield {
            "id": id,
            "quote": quote,
            "reason": reason,
            "passed": bool(quote),
            "verdict": "covered",
        }


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        offline_clients(Path(home)),
        scripted_model(reviewer) as model,
    ):
        flags = ["--agent", "claude-code", "--model", "scripted", "--base-url", model.url]
        # A script answers the same every time, so one run says all.
        more = ["--runs", "1", "--again", "--yes"]
        sys.exit(main(["test", str(PROJECT / "examples/skills" / SKILL), *flags, *more]))
