"""Scores the shipped lexical router on authors' labels, beside a count of shared words.

python benchmarks/trigger_agreement.py DATA
"""

import sys
from collections import defaultdict

from trigger_data import repositories

from skillguard.features.triggers.listing import listed
from skillguard.features.triggers.metrics import tally
from skillguard.features.triggers.run.routers import Routing
from skillguard.text.words import stems

SHARED_WORDS = 2


def balanced_accuracy(pairs: list[tuple[bool, bool]]) -> float:
    matrix = tally(pairs)
    return ((matrix.rate("recall") or 0.0) + (matrix.rate("tnr") or 0.0)) / 2


def main(data: str) -> None:
    results: defaultdict[str, list[tuple[bool, bool, bool]]] = defaultdict(list)
    for name, workspace, sets in repositories(data):
        routing = Routing(workspace)
        for path in (path for path in sets if routing.skills[path].model_invocable):
            own = set(stems(listed(routing.skills[path]).text))
            for query in sets[path].queries:
                fired = routing.lexical.answer(path, query.text).fired
                trivial = len(own.intersection(stems(query.text))) >= SHARED_WORDS
                results[name].append((query.expected, fired, trivial))
    results["all"] = [row for rows in results.values() for row in rows]
    print(f"{'repository':46} queries  router  shared words")
    for name, rows in results.items():
        router = balanced_accuracy([(expected, fired) for expected, fired, _ in rows])
        baseline = balanced_accuracy([(expected, trivial) for expected, _, trivial in rows])
        print(f"{name:46} {len(rows):7} {router:7.3f} {baseline:13.3f}")


if __name__ == "__main__":
    main(sys.argv[1])
