"""A small plugin that is in order, for tests to break."""

MANIFEST = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
HOOKS = "hooks/hooks.json"


def manifest(**fields):
    return {"name": "forms", "description": "PDF forms", **fields}


def marketplace(*entries, **fields):
    return {"name": "office", "owner": {"name": "Docs team"}, "plugins": list(entries), **fields}


def hooks(command, event="Stop", matcher=None, **fields):
    group = {"hooks": [{"type": "command", "command": command, **fields}]}
    return {"hooks": {event: [group | ({"matcher": matcher} if matcher else {})]}}


def headed(fields):
    return f"---\n{fields}\n---\nCheck the form.\n"


def write_plugin(repo, files=None, root=""):
    body = "# Steps\n\nFill in the form as [the guide](references/guide.md) says.\n"
    repo.skill("fill", body=body, under=f"{root}skills")
    whole = {
        MANIFEST: manifest(version="1.0.0"),
        "skills/fill/references/guide.md": "# Guide\n",
        "commands/fill.md": headed("description: Fill in a form"),
        "hooks/check.sh": "true\n",
    }
    for path, content in (whole | (files or {})).items():
        if content is not None:
            repo.write(root + path, content)


def findings(repo, *arguments):
    report = repo.report(*(arguments or ["lint"]), "--select", "plugins")
    return [finding for finding in report["findings"] if finding.get("new", True)]


def said(repo, *arguments):
    return sorted(f"{each['severity']} {each['rule']}" for each in findings(repo, *arguments))
