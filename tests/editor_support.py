"""An editor's side of the language server protocol, against the real command."""

import json
import subprocess
from itertools import count

from tests.support import SCRIPTS


class Editor:
    def __init__(self, root):
        self.root, self._numbers = root, count(1)
        self.process = subprocess.Popen(
            [SCRIPTS / "skillguard", "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        moves = {"workspace": {"workspaceEdit": {"resourceOperations": ["rename"]}}}
        self.ask("initialize", processId=None, rootUri=root.as_uri(), capabilities=moves)
        self.tell("initialized")

    def close(self):
        self.ask("shutdown")
        self.tell("exit")
        self.process.communicate()

    def open(self, path, text):
        document = self._document(path, version=next(self._numbers), languageId="", text=text)
        self.tell("textDocument/didOpen", textDocument=document)
        return self.diagnostics(path, document["version"])

    def type(self, path, text):
        document = self._document(path, version=next(self._numbers))
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        return self.diagnostics(path, document["version"])

    def at(self, method, path, line, character):
        position = {"line": line, "character": character}
        place = {"position": position, "range": {"start": position, "end": position}}
        place |= {"textDocument": self._document(path), "context": {"triggerKind": 1}}
        place["context"]["diagnostics"] = []
        return self.ask(f"textDocument/{method}", **place)

    def diagnostics(self, path, version=None):
        while True:
            published = self._receive().get("params", {})
            is_wanted = published.get("uri") == self._document(path)["uri"]
            if is_wanted and version in (None, published.get("version")):
                return published["diagnostics"]

    def tell(self, method, **params):
        self._send({"method": method, "params": params})

    def ask(self, method, **params):
        number = next(self._numbers)
        self._send({"id": number, "method": method, "params": params or None})
        while (answer := self._receive()).get("id") != number:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def _document(self, path, **fields):
        return {"uri": (self.root / path).as_uri(), **fields}

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self):
        headers = []
        while line := self.process.stdout.readline().strip():
            headers.append(line.split(b": "))
        return json.loads(self.process.stdout.read(int(dict(headers)[b"Content-Length"])))
