"""How far one edit makes routing recordings stale, and how fast recordings replay.

python benchmarks/recordings.py FOLDER_OF_SKILLS...
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from pathlib import Path

from skillguard.clients.models.chat import ChatRequest, Reply, prompt
from skillguard.clients.models.models import Models
from skillguard.clients.models.recording import Entry, request_key, row_from
from skillguard.engine.opening import open_workspace
from skillguard.features.triggers.index import LexicalIndex
from skillguard.features.triggers.listing import listing
from skillguard.features.triggers.recorded_staleness import Surroundings
from skillguard.files.worktree import WorkTree
from skillguard.workspace.request import Request

EDITS = 20


def stale_after_edits(folder):
    """For each sampled skill, how many others go stale when it gains a sentence."""
    entries = listing(open_workspace(Request([folder])).catalogue)
    before = Surroundings(LexicalIndex(entries))
    for edited in random.Random(0).sample(entries, min(EDITS, len(entries))):
        changed = edited._replace(text=edited.text + " Also handles follow-up questions.")
        after = Surroundings(LexicalIndex(changed if e is edited else e for e in entries))
        others = [entry.path for entry in entries if entry is not edited]
        yield sum(bool(after.change_since(path, before.context(path))) for path in others), others


def replay_seconds(count):
    requests = [ChatRequest(prompt(f"{number} " + "word " * 200)) for number in range(count)]
    entry = Entry("m", 1, {}, Reply("word " * 50))
    rows = [{"skillguard": "recording", "version": 1}]
    rows += [row_from(request_key("m", request), entry) for request in requests]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "r.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        start = time.process_time()
        with Models().open(WorkTree(folder), "r.jsonl") as (asker,):
            asker.ask_all(requests)
        return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*")
    for folder in parser.parse_args().folders:
        results = list(stale_after_edits(folder))
        counts = [count for count, _ in results]
        print(
            f"{folder}: {len(results[0][1]) + 1} skills, {len(counts)} edits; other skills made "
            f"stale: median {statistics.median(counts):g}, most {max(counts)}"
        )
    for count in (5_000, 50_000):
        print(f"replaying {count:,} answers: {replay_seconds(count):.2f} s of CPU")


if __name__ == "__main__":
    main()
