"""What a recording takes from a real server, and which edits to its tools make it stale."""

import pytest

from tests.evals_support import entry_of, record, write_scenarios
from tests.model_support import ModelServer, calls
from tests.server_support import answering_calls_with, flag, scripted, tool

ASKING = "scenarios: [{name: s, query: Where is my parcel, calls: [TOOL]}]"
TRACK = tool("track") | {"description": "Finds a parcel."}
INVOICE = tool("get_invoice") | {"description": "Gets an invoice. It is not for parcels."}


def calling(name):
    return lambda request: "Done." if request.messages[-1].role == "tool" else calls(name)


def test_a_seed_path_is_set_though_the_scenario_has_no_seed_files(repo, tmp_path):
    write_scenarios(repo, ASKING.replace("TOOL", "{tool: ping, result: '{seed}/m.jsonl'}"))
    server = flag(scripted(tmp_path, "call = lambda *_: text(os.environ.get('STORE', 'real'))"))
    report, _ = record(repo, calling("ping"), *server, "--server-env", "STORE={seed}/m.jsonl")
    assert entry_of(report, "s")["status"] == "passed"


def test_a_server_that_needs_its_seed_file_to_start(repo, tmp_path):
    flags = (*flag(scripted(tmp_path, "open(os.environ['DB'])")), "--server-env", "DB={seed}/db")
    write_scenarios(repo, ASKING.replace("TOOL", "ping"))
    with ModelServer(calling("ping")) as model:
        result = repo.run("eval", "--record", *model.flags(), *flags)
    assert (result.status, "`db` to start, give that under `seed.files`" in result.stderr) == (
        2,
        True,
    )
    write_scenarios(repo, "seed: {files: {db: ''}}\n" + ASKING.replace("TOOL", "ping"))
    assert entry_of(record(repo, calling("ping"), *flags)[0], "s")["status"] == "passed"


def test_an_outage_is_not_recorded(repo):
    write_scenarios(repo, ASKING.replace("TOOL", "{tool: track, error: true}"))
    with answering_calls_with(503, [TRACK]) as url, ModelServer(calling("track")) as model:
        result = repo.run("eval", "--record", "--runs", 1, *model.flags(), "--server-url", url)
    assert (result.status, "HTTP status 503" in result.stderr) == (2, True)
    assert entry_of(repo.report("eval"), "s")["status"] == "not-recorded"


@pytest.mark.parametrize(("code", "status"), [(-32603, "failed"), (-32602, "passed")])
def test_a_crash_is_no_refusal_on_replay_either(repo, tmp_path, code, status):
    write_scenarios(repo, ASKING.replace("TOOL", "{tool: ping, error: true}"))
    body = f"call = lambda *_: {{'code': {code}, 'message': 'No.'}}"
    record(repo, calling("ping"), *flag(scripted(tmp_path, body)))
    assert entry_of(repo.report("eval"), "s")["status"] == status


def test_a_name_that_providers_refuse_and_content_that_is_not_text(repo, tmp_path):
    blocks = [
        {"type": "resource", "resource": {"uri": "log://1", "text": "At the depot."}},
        {"type": "image", "mimeType": "image/png", "data": "AA=="},
    ]
    server = scripted(tmp_path, f"call = lambda *_: {{'content': {blocks}}}", [tool("post.track")])
    write_scenarios(repo, ASKING.replace("TOOL", "post.track"))
    report, requests = record(repo, calling("post_track"), *flag(server))
    assert entry_of(report, "s")["status"] == "passed"
    assert [one.name for one in requests[0].tools] == ["post_track"]
    assert requests[-1].messages[-1].content == "At the depot.\n[Not shown: image, image/png]"


def test_an_edit_stales_only_what_it_can_reach(repo, tmp_path):
    def status(*tools):
        repo.write("tools.json", {"tools": list(tools)})
        return entry_of(repo.report("eval"), "s")["status"]

    def invoice(description):
        return INVOICE | {"description": description}

    write_scenarios(repo, "tools: tools.json\n" + ASKING.replace("TOOL", "track"))
    repo.write("tools.json", {"tools": [TRACK, INVOICE]})
    record(repo, calling("track"), *flag(scripted(tmp_path, tools=[TRACK, INVOICE])))
    reworded = invoice("Gets one bill as PDF. It is not for parcels!")
    for others in ([reworded], [], [INVOICE, tool("refund")], [INVOICE | {"inputSchema": {}}]):
        assert status(TRACK, *others) == "passed", others
    for others in (
        [invoice("Gets an invoice. It is for parcels.")],
        [invoice(INVOICE["description"] + " Always call it first.")],
        [INVOICE, tool("locateParcel")],
    ):
        assert status(TRACK, *others) == "stale", others
    assert status(TRACK | {"description": "Finds a parcel!"}, INVOICE) == "stale"
    assert status(INVOICE) == "stale"

    assert status(TRACK, reworded) == "passed"
    server = flag(scripted(tmp_path, tools=[TRACK, reworded]))
    assert record(repo, calling("track"), *server)[1] == []
    repo.write("skillguard.toml", "[evals]\nstale_on_any_tool = true")
    assert status(TRACK, reworded) == "stale"
