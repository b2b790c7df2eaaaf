"""The examples describe recorded runs, which these scenes plant."""

from tests.evals_support import call, exchange, plant_runs, record, write_scenarios
from tests.model_support import calls
from tests.server_support import flag, scripted, tool


def succeeding(count):
    return {f"s{n}": [[exchange("right" if n < count else "no")]] for n in range(20)}


def twenty(repo, path="scenarios.yaml"):
    listed = ", ".join(f"{{name: s{n}, query: q, answer: right}}" for n in range(20))
    write_scenarios(repo, f"scenarios: [{listed}]", path)


def against_base(repo, example):
    twenty(repo)
    plant_runs(repo.path, succeeding(20))
    repo.commit()
    plant_runs(repo.path, succeeding(12 if example.is_bad else 20))
    return repo.report("eval", "--base", "HEAD")


def with_and_without(repo, example):
    repo.skill("forms")
    twenty(repo, path := "skills/forms/evals/scenarios.yaml")
    without, with_skill = (18, 9) if example.is_bad else (9, 18)
    plant_runs(repo.path, succeeding(with_skill), path, succeeding(without))
    return repo.report("eval")


def references(repo, example):
    repo.write("skillguard.toml", example)
    turns = "[{query: a, answer: ok}, {query: b, calls: [get], references: {it: X}}]"
    write_scenarios(repo, f"scenarios: [{{name: s, turns: {turns}}}]")
    ids = "X" * 6 + ("Y" if example.is_bad else "X") * 4
    plant_runs(repo.path, {"s": [[exchange("ok"), exchange("ok", call("get", id=i))] for i in ids]})
    return repo.report("eval")


def in_a_scenario(repo, example):
    lines = example.split("\n")
    if not example.startswith("query"):
        lines += ["query: Where is order A-1001?", "calls: [get_order]"]
    write_scenarios(repo, "scenarios:\n- name: s\n" + "".join(f"  {line}\n" for line in lines))
    called = "list_orders" if "called list_orders" in example else "get_order"
    plant_runs(repo.path, {"s": [[exchange("It has shipped.", call(called))]] * 5})
    return repo.report("eval")


def changed_result(repo, example):
    def server(line):
        result = line.partition(": ")[2]
        return flag(scripted(repo.path, f"def call(name, arguments): return text({result!r})"))

    recorded, now = example.split("\n")
    write_scenarios(repo, "scenarios: [{name: s, query: q, calls: [ping]}]")
    record(repo, [calls("ping"), "Done."], *server(recorded))
    return repo.report("eval", *server(now))


def edited_description(repo, example):
    write_scenarios(repo, "tools: tools.json\nscenarios: [{name: s, query: q, calls: [ping]}]")
    for description in ("Pings.", "Checks the line."):
        tools = [tool("ping", description=description)]
        repo.write("tools.json", {"tools": tools})
        if description == "Pings." or not example.is_bad:
            record(repo, [calls("ping"), "Done."], *flag(scripted(repo.path, tools=tools)))
    return repo.report("eval")


SCENES = {
    "behaviour-regressed": against_base,
    "skill-harms": with_and_without,
    "evals-below-gate": references,
    "scenario-failed": in_a_scenario,
    "scenario-known-failure": in_a_scenario,
    "scenario-result-changed": changed_result,
    "scenario-stale": edited_description,
}
