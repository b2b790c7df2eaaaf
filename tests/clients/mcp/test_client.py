import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from skillguard.clients.mcp.client import connect
from skillguard.clients.mcp.model import ServerFault, ServerTarget
from tests.server_support import EXAMPLE, flag, free_port, listening, scripted, tool
from tests.support import SCRIPTS


def fault_of(target, use=lambda server: None):
    with pytest.raises(ServerFault) as caught, connect(target) as server:
        use(server)
    return caught.value


def ping(server):
    return server.call("ping", {}, timeout=0.3)


def test_the_example_lists_answers_and_takes_a_seed(tmp_path):
    order = {"order_id": "Z-9", "customer_email": "a@example.com", "status": "shipped"}
    seed = tmp_path / "seed.json"
    seed.write_text(json.dumps({"orders": [{**order, "items": [], "total_cents": 5}]}))
    with connect(ServerTarget(EXAMPLE), {"ORDERS_SEED": str(seed)}) as server:
        assert server.name == "orders"
        assert server.list_tools()[0]["inputSchema"]["required"] == ["order_id"]
        assert server.call("get_order", {"order_id": "Z-9"}).structured["total_cents"] == 5
        refusal = server.call("get_order", {"order_id": "A-1001"})
    assert refusal.is_error
    assert "Call list_orders" in refusal.text


def test_streamable_http():
    port = free_port()
    target = ServerTarget(url=f"http://127.0.0.1:{port}/mcp")
    with listening([*EXAMPLE, "--port", str(port)], port) as process:
        assert "HTTP status 404" in str(fault_of(target._replace(url=target.url + "x")))
        with connect(target) as server:
            assert len(server.list_tools()) == 3
            assert not server.call("get_order", {"order_id": "A-1001"}).is_error
            process.kill()
            process.wait()
            with pytest.raises(ServerFault, match=r"closed the connection|not be reached"):
                server.list_tools()
    assert fault_of(target).kind == "start"


def test_every_page_is_listed_and_an_empty_cursor_counts(tmp_path):
    body = """
    def page(cursor):
        return {"tools": TOOLS[:1], "nextCursor": ""} if cursor is None else {"tools": TOOLS[1:]}
    """
    with connect(ServerTarget(scripted(tmp_path, body, [tool("a"), tool("b")]))) as server:
        assert [entry["name"] for entry in server.list_tools()] == ["a", "b"]
        assert server.call("c", {}).code == -32601


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ('{"tools": TOOLS, "nextCursor": "same"}', "never ends"),
        ('{"tools": [{"name": "a", "inputSchema": None}]}', "tools.0.inputSchema"),
    ],
)
def test_a_broken_listing(tmp_path, page, words):
    target = ServerTarget(scripted(tmp_path, f"page = lambda cursor: {page}"))
    assert words in str(fault_of(target, lambda server: server.list_tools()))


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        ("time.sleep(60)", "timeout", "the handshake within 2 s"),
        ("sys.exit('no database')", "died", "status 1 during the handshake, after printing `no d"),
        ("while True: print('hello')", "junk", "printed `hello`"),
        ("call = lambda *_: time.sleep(60)", "timeout", "a call to `ping` within 0.3 s"),
    ],
)
def test_a_server_that_misbehaves(tmp_path, body, kind, words):
    fault = fault_of(ServerTarget(scripted(tmp_path, body), timeout=2), ping)
    assert (fault.kind, words in str(fault)) == (kind, True), fault


def test_a_missing_program():
    assert "could not be started" in str(fault_of(ServerTarget(("no-such-program",))))


def test_a_banner_is_noted_and_the_environment_is_not_inherited(tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE", "1")
    body = "print('Ready')\ncall = lambda *_: text(os.environ.get('PRIVATE', 'unset'))"
    with connect(ServerTarget(scripted(tmp_path, body))) as server:
        assert server.call("ping", {}).text == "unset"
        assert server.junk == "Ready"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", ["time.sleep(60)", "os._exit(3)"])
def test_no_process_is_left_behind(tmp_path, ending):
    body = f"""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    family = [subprocess.Popen(["sleep", "60"], start_new_session=own).pid for own in (0, 1)]
    with open({str(tmp_path / "pids")!r}, "w") as file:
        json.dump([os.getpid(), *family], file)
    call = lambda *_: {ending}
    """
    fault_of(ServerTarget(scripted(tmp_path, body)), ping)
    for pid in json.loads((tmp_path / "pids").read_text()):
        status = Path(f"/proc/{pid}/stat")
        assert not status.exists() or status.read_text().split()[2] == "Z"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_cancelled_run_stops_its_server(tmp_path):
    mark = tmp_path / "pid"
    body = f"open({str(mark)!r}, 'w').write(str(os.getpid()))\ntime.sleep(60)"
    command = [SCRIPTS / "skillguard", "server", "snapshot", *flag(scripted(tmp_path, body))]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and not (mark.exists() and mark.read_text()):
            time.sleep(0.05)
        run.terminate()
        assert run.wait() == 130
    assert not Path(f"/proc/{mark.read_text()}").exists()
