"""Which of a server's many small faults warn, and when a score blocks."""

from tests.support import findings_of, rules_in
from tests.tools_support import THIN, entry

SMELL, DROP = "tool-description-smell", "tool-description-regressed"
THINGS = ("apple", "boat", "coat", "drum", "easel", "flute")
TEXT = {"type": "string"}


def thin_tools(things=THINGS):
    return [entry(f"get_{thing}", f"Gets a {thing}.") for thing in things]


def warned(report, rule=SMELL, new=None):
    found = [f for f in findings_of(report, rule) if f["severity"] == "warning"]
    return [f["message"].split("`")[1] for f in found if new is None or f["new"] is new]


def test_only_the_worst_of_each_server_warn(repo):
    risky = entry("wipe_disk", "Wipes a disk.") | {"annotations": {"destructiveHint": True}}
    repo.write("a/tools.json", [*thin_tools(), risky, entry("blank", "")])
    repo.write("b/tools.json", thin_tools(["goat"]))
    assert warned(repo.report("check")) == ["blank"]
    report = repo.report("tools")
    assert sorted(warned(report)) == ["blank", "get_goat", "wipe_disk"]
    assert len(findings_of(report, SMELL)) == 9
    assert sum("6 more in this server" in f["message"] for f in report["findings"]) == 1
    strict = findings_of(repo.report("tools", "--strict"), SMELL)
    assert [f["severity"] for f in strict] == ["error"] * 9


def test_no_more_than_three_warn_however_much_is_at_stake(repo):
    tools = [entry(f"mix_{thing}", f"Mixes a {thing}.", a=TEXT, b=TEXT, c=TEXT) for thing in THINGS]
    repo.write("tools.json", tools)
    assert len(warned(repo.report("check"))) == 3


def test_old_smells_do_not_hide_a_new_one(repo):
    repo.write("tools.json", thin_tools())
    repo.commit()
    repo.write("tools.json", thin_tools([*THINGS, "goat"]))
    assert warned(repo.report("tools", "--base", "main"), new=True) == ["get_goat"]


def test_mending_the_worst_makes_no_other_smell_new(repo):
    repo.write("tools.json", thin_tools())
    repo.commit()
    repo.write("tools.json", [entry("get_apple"), *thin_tools(THINGS[1:])])
    report = repo.report("tools", "--base", "main")
    assert (warned(report, new=True), len(warned(report))) == ([], 1)


def test_a_parameter_that_explains_itself_is_info(repo):
    evident = {"orderId": TEXT, "per_page": TEXT, "day": TEXT | {"format": "date"}}
    repo.write("tools.json", [entry("plain", **evident), entry("odd", **evident, expire=TEXT)])
    plain, odd = sorted(
        findings_of(repo.report("tools"), "parameter-unexplained"), key=lambda f: f["severity"]
    )
    assert (plain["severity"], odd["severity"]) == ("info", "warning")
    assert odd["message"].startswith("`odd` does not explain `expire`")


def test_check_warns_only_where_most_parameters_are_unexplained(repo):
    told = TEXT | {"description": "The warehouse that ships the order, as in its address"}
    tools = [
        entry("one", expire=TEXT),
        entry("half", expire=TEXT, mood=TEXT, origin=told, source=told),
        entry("most", expire=TEXT, mood=TEXT, origin=told),
    ]
    repo.write("tools.json", tools)
    assert warned(repo.report("check"), "parameter-unexplained") == ["most"]
    assert len(warned(repo.report("tools"), "parameter-unexplained")) == 3


def test_a_size_warns_as_it_passes_the_limit_or_under_the_users_own(repo):
    def write(count):
        repo.write("tools.json", [entry(**{f"field{n}": TEXT for n in range(count)})])

    def warns(*arguments):
        return bool(warned(repo.report(*arguments), "parameter-count"))

    write(20)
    repo.commit()
    write(21)
    assert (warns("check"), warns("check", "--base", "main"), warns("tools")) == (False, True, True)
    repo.write("skillguard.toml", "[tools]\nmax-parameters = 10\n")
    assert warns("check")


def test_a_template_inside_a_skill_is_only_noted(repo):
    repo.skill("forms")
    repo.write("skills/forms/templates/tools.json", [entry("pattern", "")])
    repo.write("skills/forms/server/tools.json", [entry("real", "")])
    assert warned(repo.report("check")) == ["real"]
    assert "pattern" in warned(repo.report("tools"))


def test_an_estimated_drop_blocks_only_on_request(repo):
    repo.write("tools.json", [entry()])
    repo.commit()
    repo.write("tools.json", [entry(description=THIN)])
    report = repo.report("check", "--base", "main")
    assert (report["verdict"], warned(report, DROP)) == ("go", ["get_order"])
    assert rules_in(repo.report("tools", "--base", "main", "--strict"), "error") == [DROP]
    repo.write("skillguard.toml", "[tools]\ngate-estimates = true\n")
    assert rules_in(repo.report("check", "--base", "main"), "error") == [DROP]


def test_a_rename_alone_is_no_drop(repo):
    text = "Frees a plot. Ostrich feathers and zebra stripes vanish. Returns the plot's tenant."
    repo.write("tools.json", [entry("ostrich_zebra", text)])
    repo.commit()
    repo.write("tools.json", [entry("free", text)])
    assert findings_of(repo.report("tools", "--base", "main"), DROP) == []


def test_tools_with_different_verbs_do_not_overlap(repo):
    listing = entry("list_policies", "Read all policy sets attached to a workspace.")
    repo.write("tools.json", [listing, entry("attach", "Attach a policy set to a workspace.")])
    assert findings_of(repo.report("tools"), "tool-overlap") == []
