"""An example is given to a real client."""

import re

from tests.real_clients import offline_clients


def loaded(repo, client):
    with offline_clients(repo.path.parent / "home"):
        return repo.report("load", "--agent", client)


def frontmatter_in(client):
    def scene(repo, example):
        repo.write("skills/pdf-forms/SKILL.md", f"---\n{example}\n---\n\nFill each field.\n")
        return loaded(repo, client)

    return scene


def manifest(repo, example):
    repo.write(".claude-plugin/plugin.json", example)
    repo.skill("pdf-forms")
    return loaded(repo, "claude-code")


def catalogue(repo, example):
    count, length = map(int, re.findall(r"\d+", example))
    for number in range(count):
        repo.skill(f"skill-{number}", ("word " * length)[: length - 1] + ".")
    return loaded(repo, "claude-code")


SCENES = {
    "skill-not-loaded": frontmatter_in("codex"),
    "description-altered": frontmatter_in("claude-code"),
    "manual-skill-listed": frontmatter_in("claude-code"),
    "plugin-not-installed": manifest,
    "listing-overflow": catalogue,
}
