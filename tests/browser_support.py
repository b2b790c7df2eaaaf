"""A page in real browsers, driven over WebDriver BiDi.

Pages come from a server of our own, which is also each browser's proxy and forwards nothing.
"""

import base64
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

import pytest

PHONE, LAPTOP = (375, 667), (1280, 800)
PROGRAMS = {
    "chromium": (("chromium", "chromium-browser", "google-chrome"), ("chromedriver",)),
    "firefox": (("firefox-esr", "firefox"),),
}
_PRELUDE = """
const one = selector => document.querySelector(selector);
const all = selector => [...document.querySelectorAll(selector)];
const shown = selector => all(selector).filter(each => each.checkVisibility());
"""
_SETTLE = "await new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def programs_of(name):
    """None if one of them is missing."""
    found = [next(filter(None, map(shutil.which, names)), None) for names in PROGRAMS[name]]
    return found if all(found) else None


class _Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        page, scripts = self.server.pages.get(self.path, (None, True))
        self.send_response(200 if page else 404)
        self.send_header("Content-Type", "text/html")
        if not scripts:  # As a CI server does with an artifact.
            self.send_header("Content-Security-Policy", "script-src 'none'")
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(page or b"")

    def log_message(self, *_):
        pass


class Browser:
    def __init__(self, socket, server, session):
        self._session = session
        self._socket, self._server, self._numbers = socket, server, count()
        self.requests, self.errors = [], []

    def cpu_seconds(self):
        """Of all its processes so far, on Linux."""
        ticks = 0
        for path in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                fields = path.read_text().rpartition(")")[2].split()
                ticks += sum(map(int, fields[11:15])) * (int(fields[3]) == self._session)
        return ticks / os.sysconf("SC_CLK_TCK")

    def start(self):
        self._context = self._send("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "network.beforeRequestSent"]
        self._send("session.subscribe", events=events, contexts=[self._context])

    def _send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(120))).get("id") != number:
            event = message.get("params", {})
            if event.get("type") == "javascript" and "Content-Security-Policy" not in event["text"]:
                self.errors.append(event["text"])
            elif "request" in event and not event["request"]["url"].startswith("data:"):
                self.requests.append(event["request"]["url"])
        assert message["type"] == "success", message
        return message["result"]

    def _tab(self, method, **params):
        return self._send(f"browsingContext.{method}", context=self._context, **params)

    def open(self, page, size=LAPTOP, scripts=True, fragment="", scale=1):
        path = f"/{next(self._numbers)}.html"
        self._server.pages = {path: (page.encode(), scripts)}
        viewport = {"width": size[0], "height": size[1]}
        self._tab("setViewport", viewport=viewport, devicePixelRatio=scale)
        self.requests, self.errors = [], []
        address = f"http://127.0.0.1:{self._server.server_port}{path}{fragment}"
        self._tab("navigate", url=address, wait="complete")
        if scripts and "<script>" in page:
            self.see("await (async () => { while (!one('.ready')) " + _SETTLE + " })()")

    def see(self, expression):
        """The value of a JavaScript expression, in which `one`, `all` and `shown` find elements."""
        source = f"(async () => {{ {_PRELUDE}; return JSON.stringify(({expression}) ?? null) }})()"
        target = {"context": self._context}
        answer = self._send("script.evaluate", expression=source, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def click(self, selector):
        """With the mouse, on the start of the first match that is shown."""
        x, y = self.see(
            f"(target => {{ target.scrollIntoView({{block: 'center'}});"
            "const box = target.getClientRects()[0]; return [box.x + 4, box.y + box.height / 2]"
            f"}})(shown({json.dumps(selector)})[0])"
        )
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": int(x), "y": int(y)}, *press])

    def type(self, selector, text):
        """In place of what the field held."""
        self.see(f"[one({json.dumps(selector)}).focus(), document.activeElement.select()]")
        keys = "\ue003" + text
        self._act(
            "key", [{"type": kind, "value": k} for k in keys for kind in ("keyDown", "keyUp")]
        )

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])
        self.see(_SETTLE)

    def overflows(self):
        """The page, or a table in it, is wider than the room that it has."""
        return self.see(
            "shown('html, .table .scroll').some(e => e.scrollWidth > e.clientWidth + 1)"
        )

    def screenshot(self, whole=False):
        origin = "document" if whole else "viewport"
        return base64.b64decode(self._tab("captureScreenshot", origin=origin)["data"])

    def printed(self):
        return base64.b64decode(self._tab("print", background=True)["data"])


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request):
    """Each browser in turn. Firefox is set to dark mode."""
    if not programs_of(request.param):
        needed = " and ".join(names[0] for names in PROGRAMS[request.param])
        pytest.skip(f"needs {needed} on PATH")
    with launch(request.param, dark=request.param == "firefox") as running:
        yield running


@contextmanager
def launch(name, dark=False):
    from websockets.sync.client import connect

    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), _Pages))
        server.pages = {}
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        stack.callback(server.shutdown)
        start = _start_firefox if name == "firefox" else _start_chromium
        session, address = start(stack, home, server.server_port, dark)
        socket = stack.enter_context(
            connect(address, max_size=None, proxy=None, ping_interval=None)
        )
        browser = Browser(socket, server, session)
        if name == "firefox":
            browser._send("session.new", capabilities={})
        browser.start()
        yield browser


def _run_until(stack, command, home, pattern):
    """Start a program, and give its id and what its output first holds of `pattern`."""
    log = home / "log"
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home)}
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, stdout=output, stderr=output, env=environment, start_new_session=True
        )
    stack.callback(process.wait)
    stack.callback(os.killpg, process.pid, signal.SIGKILL)
    deadline = time.monotonic() + 120
    while not (found := re.search(pattern, log.read_text(errors="replace"))):
        assert process.poll() is None and time.monotonic() < deadline, log.read_text()  # noqa: PT018
        time.sleep(0.05)
    return process.pid, found[1]


def _start_firefox(stack, home, proxy, dark):
    settings = {
        "layout.css.prefers-color-scheme.content-override": 0 if dark else 1,
        "network.proxy.type": 1,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.dns.disabled": True,
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": proxy for scheme in ("http", "ssl")},
    }
    lines = (f'user_pref("{key}", {json.dumps(value)});\n' for key, value in settings.items())
    (home / "user.js").write_text("".join(lines))
    flags = ["--headless", "--no-remote", "--profile", home, "--remote-debugging-port=0"]
    leader, address = _run_until(stack, [*programs_of("firefox"), *flags], home, r"(ws://\S+)\s")
    return leader, f"{address}/session"


def _start_chromium(stack, home, proxy, dark):
    program, driver = programs_of("chromium")
    leader, port = _run_until(stack, [driver, "--port=0"], home, r"successfully on port (\d+)\.")
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--disable-component-update"),
        f"--proxy-server=127.0.0.1:{proxy}",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--blink-settings=preferredColorScheme={0 if dark else 1}",
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]
    wanted = {"webSocketUrl": True, "goog:chromeOptions": {"binary": program, "args": flags}}
    connection = HTTPConnection("127.0.0.1", int(port), timeout=120)
    stack.callback(connection.close)
    connection.request("POST", "/session", json.dumps({"capabilities": {"alwaysMatch": wanted}}))
    session = json.load(connection.getresponse())["value"]
    assert "capabilities" in session, session
    return leader, session["capabilities"]["webSocketUrl"]
