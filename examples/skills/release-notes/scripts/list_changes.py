"""Lists the commits since a tag, by their Conventional Commits type."""

import re
import subprocess
import sys

SUBJECT = re.compile(r"(?P<type>\w+)(?:\([^)]*\))?(?P<breaking>!)?: ")


def main(tag: str) -> None:
    command = ["git", "log", "--no-merges", "--format=%h %s", "--end-of-options", f"{tag}..HEAD"]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    if not log:
        print(f"no commits since {tag}")
    for line in log.splitlines():
        sha, _, subject = line.partition(" ")
        match = SUBJECT.match(subject)
        group = "other" if not match else "breaking" if match["breaking"] else match["type"]
        print(group, sha, subject[match.end() :] if match else subject, sep="\t")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: list_changes.py PREVIOUS_TAG")
    main(sys.argv[1])
