from tests.plugins_support import write_plugin
from tests.support import skill_text


def in_a_plugin(repo, example, *command):
    path, _, text = example.partition("\n")
    write_plugin(repo, {path: text or skill_text("invoices")})
    return repo.report(*(command or ["lint"]), "--select", "plugins")


def beside_two_plugins(repo, example):
    for name in "ab":
        write_plugin(repo, root=f"plugins/{name}/")
    return in_a_plugin(repo, example)


def after_an_edit(repo, example):
    write_plugin(repo, {"skills/fill/references/guide.md": "# An older guide\n"})
    repo.commit()
    return in_a_plugin(repo, example, "check", "--base", "main")


SCENES = {
    "plugins": in_a_plugin,
    "plugin-not-listed": beside_two_plugins,
    "version-not-bumped": after_an_edit,
}
