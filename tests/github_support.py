"""A GitHub on loopback, and what a runner would make of a step's output."""

import base64
import json
import os
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from tests.support import Repo, skill_text

REPOSITORY = "acme/skills"
TOKEN = "token-for-loopback"
BOT = "github-actions[bot]"
MARKER = "<!-- skillguard -->"


class Fault(NamedTuple):
    method: str
    status: int | None
    """None closes the connection with no answer."""
    message: str = "Something went wrong"
    headers: tuple = ()
    path: str = ""
    takes_effect: bool = False
    hangs: bool = False


class GitHub(ThreadingHTTPServer):
    """Laid out like an Enterprise Server, so that any hard-coded address would miss it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.comments, self.pulls, self.faults, self.requests = [], [], [], []
        self.viewer, self.comment_limit, self.git_root = BOT, 65_536, None
        self.closing = threading.Event()
        self.history = {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def add_comment(self, body, login=BOT, pull=7):
        number = max((comment["id"] for comment in self.comments), default=0) + 1
        comment = {"id": number, "body": body, "user": login and {"login": login}, "pull": pull}
        comment["html_url"] = f"{self.url}/{REPOSITORY}/pull/{pull}#issuecomment-{number}"
        self.comments.append(comment)
        return comment

    def add_pull(self, number, sha, repository=REPOSITORY, branch="topic"):
        head = {"sha": sha, "ref": branch, "repo": {"full_name": repository}}
        self.pulls.append({"number": number, "head": head})

    def serve_history_of(self, origin):
        """What the API knows of a trial merge, worked out while git is still there."""
        merge, base = origin.git("rev-parse", "trial-merge", "trial-merge^").split()
        command = ["git", "-C", origin.path, "archive", "--format=tgz", "--prefix=top/", base]
        self.history = {
            f"git/commits/{merge}": {"parents": [{"sha": base}]},
            f"compare/main...{merge}": {"merge_base_commit": {"sha": base}},
            f"tarball/{base}": subprocess.check_output(command),
        }

    @property
    def body(self):
        (comment,) = self.comments
        return comment["body"]

    @property
    def writes(self):
        return [m for m, path in self.requests if m != "GET" and "graphql" not in path]

    def answer(self, method, path, query, body):
        if path == "/api/graphql":
            return 200, {"data": {"viewer": {"login": self.viewer}}}
        route = path.removeprefix(f"/api/v3/repos/{REPOSITORY}/").split("/")
        if body and len(body["body"]) > self.comment_limit:
            return 422, {"message": "Validation Failed"}
        if known := self.history.get("/".join(route)):
            return 200, known
        match method, route:
            case "GET", ["pulls"]:
                return 200, _page([p for p in self.pulls if _label(p) == query["head"][0]], query)
            case "GET", ["pulls", number] if found := _having(self.pulls, "number", number):
                return 200, found[0]
            case "GET", ["issues", number, "comments"]:
                return 200, _page(_having(self.comments, "pull", number), query)
            case "POST", ["issues", number, "comments"]:
                return 201, self.add_comment(body["body"], self.viewer, int(number))
            case "PATCH", ["issues", "comments", n] if found := _having(self.comments, "id", n):
                found[0].update(body)
                return 200, found[0]
            case "DELETE", ["issues", "comments", n] if found := _having(self.comments, "id", n):
                self.comments.remove(found[0])
                return 204, None
        return 404, {"message": "Not Found"}


def _having(items, key, number):
    return [item for item in items if item[key] == int(number)]


def _label(pull):
    return f"{pull['head']['repo']['full_name'].split('/')[0]}:{pull['head']['ref']}"


def _page(items, query):
    size, page = min(int(query.get("per_page", [30])[0]), 100), int(query.get("page", [1])[0])
    return items[(page - 1) * size : page * size]


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        github, url = self.server, urlsplit(self.path)
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if ".git/" in url.path:
            return self.serve_git(url, data)
        github.requests.append((self.command, url.path))
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.reply(401, b'{"message": "Bad credentials"}')
        due = (f for f in github.faults if f.method in (self.command, "*") and f.path in url.path)
        fault = next(due, None)
        if not fault or fault.takes_effect:
            body = json.loads(data or "null")
            status, answer = github.answer(self.command, url.path, parse_qs(url.query), body)
        if not fault and isinstance(answer, bytes):
            return self.reply(status, answer)
        if not fault:
            return self.reply(status, json.dumps(answer).encode() if answer is not None else b"")
        github.faults.remove(fault)
        if fault.hangs:
            github.closing.wait(30)
        elif fault.status:
            self.reply(fault.status, json.dumps({"message": fault.message}).encode(), fault.headers)
        return None

    def serve_git(self, url, data):
        """A private repository, which like GitHub's wants exactly one credential."""
        secret = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
        if [value.split()[1] for value in self.headers.get_all("Authorization", [])] != [secret]:
            return self.reply(403, b"")
        variables = {
            "GIT_PROJECT_ROOT": str(self.server.git_root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "PATH_INFO": "/.git/" + url.path.partition(".git/")[2],
            "QUERY_STRING": url.query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        command = ["git", "http-backend"]
        output = subprocess.check_output(command, input=data, env={**os.environ, **variables})
        head, _, content = output.partition(b"\r\n\r\n")
        return self.reply(200, content, [row.split(": ") for row in head.decode().split("\r\n")])

    def reply(self, status, content, headers=()):
        self.send_response(status)
        for name, value in (*headers, ("Content-Length", len(content))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass

    do_GET = do_POST = do_PATCH = do_DELETE = respond


class Command(NamedTuple):
    name: str
    properties: dict
    message: str


def commands_in(log):
    """The workflow commands that a runner would obey, in either of its two syntaxes."""
    obeyed, resume = [], None
    for line in re.split("\r\n|\r|\n", log):
        match = re.match(r"\s*::([\w-]+) ?(.*?)::(.*)", line)
        match = match or re.search(r"##\[([\w-]+) ?(.*?)\](.*)", line)
        if not match:
            continue
        if resume:
            resume = None if match[1] == resume else resume
        elif match[1] == "stop-commands":
            resume = match[3]
        else:
            pairs = (pair.split("=", 1) for pair in match[2].split(",") if "=" in pair)
            obeyed.append(Command(match[1], {k: unquote(v) for k, v in pairs}, unquote(match[3])))
    assert resume is None, "commands were never resumed"
    return obeyed


def read_outputs(path):
    entry = r"^([\w-]+)(?:=([^\n]*)|<<([^\n]+)\n(.*?)\n\3)$"
    found = re.findall(entry, Path(path).read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return {name: short or long for name, short, _, long in found}


class Outcome(NamedTuple):
    status: int
    log: str
    outputs: dict
    summary: str

    def annotations(self, level):
        return [command for command in commands_in(self.log) if command.name == level]

    @property
    def report(self):
        return json.loads(Path(self.outputs["report"]).read_text(encoding="utf-8"))


class Job:
    """A checkout of `origin` at depth 1, with the variables that a runner sets."""

    def __init__(self, github, origin, folder):
        self.github, self.origin, self.folder = github, origin, folder
        self.checkout = Repo(folder / "workspace")
        self.checkout.git("remote", "add", "origin", origin.path.as_uri())
        self.temp = folder / "temp"
        self.temp.mkdir()
        self.event, self.payload, self.sha = "workflow_dispatch", {}, ""
        self.base = self.head = None

    def check_out(self, sha):
        self.checkout.git("fetch", "-q", "--depth=1", "origin", sha)
        self.checkout.git("checkout", "-q", "--detach", sha)
        self.sha = sha

    def open_pull_request(self, files, fork=None):
        """Commit `files` on a branch, and check out GitHub's trial merge of it."""
        git = self.origin.git
        self.base = git("rev-parse", "main")
        git("checkout", "-q", "-B", "topic", self.head or "main")
        for path, content in files.items():
            self.origin.write(path, content)
        self.head = self.origin.commit()
        git("checkout", "-q", "-B", "trial-merge", "main")
        git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
        git("checkout", "-q", "main")
        self.check_out(git("rev-parse", "trial-merge"))
        self.github.pulls.clear()
        self.github.add_pull(7, self.head, fork or REPOSITORY)
        self.event = "pull_request"
        self.payload = {"pull_request": {**self.github.pulls[0], "base": {"sha": self.base}}}

    def environment(self):
        (self.folder / "event.json").write_text(json.dumps(self.payload), encoding="utf-8")
        for name in ("output", "summary"):
            (self.folder / name).write_bytes(b"")
        return {
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": f"{self.github.url}/api/v3",
            "GITHUB_GRAPHQL_URL": f"{self.github.url}/api/graphql",
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_RUN_ID": "42",
            "GITHUB_SHA": self.sha,
            "GITHUB_EVENT_NAME": self.event,
            "GITHUB_EVENT_PATH": str(self.folder / "event.json"),
            "GITHUB_OUTPUT": str(self.folder / "output"),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
            "GITHUB_WORKSPACE": str(self.checkout.path),
            "RUNNER_TEMP": str(self.temp),
            "no_proxy": "127.0.0.1",
        }

    def command(self, *arguments, **variables):
        """A command of skillguard's as a step, in this process."""
        from unittest.mock import patch

        with patch.dict(os.environ, {**self.environment(), **variables}):
            result = self.checkout.run(*arguments)
        outputs = read_outputs(self.folder / "output")
        summary = (self.folder / "summary").read_text(encoding="utf-8")
        return Outcome(result.status, result.stdout + result.stderr, outputs, summary)

    def action(self, **inputs):
        inputs = {"token": TOKEN, **inputs}
        return self.command("action", **{f"INPUT_{k.upper()}": str(v) for k, v in inputs.items()})


def good_skill(name, under="skills"):
    return {f"{under}/{name}/SKILL.md": skill_text(name)}


def broken_skill(name, under="skills"):
    """It has one error, on line 2."""
    return {f"{under}/{name}/SKILL.md": skill_text(f"not-{name}")}


def made_up_report(*findings, skills=("a/SKILL.md",), gaps=()):
    from skillguard.engine.verdict import build_report

    entries = [
        {"name": p.split("/")[0], "path": p, "profile": "spec", "verdict": "go"} for p in skills
    ]
    return build_report("check", False, findings, entries, {}, gaps, 0)
