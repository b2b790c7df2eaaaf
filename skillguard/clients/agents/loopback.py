"""An HTTP server on a free port of this machine, for as long as a `with` block lasts."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer


class Exchange(BaseHTTPRequestHandler):
    """One request, and the means to answer it."""

    server: "_Server"

    def do_POST(self) -> None:
        # A client that is stopped hangs up in the middle of a reply.
        with suppress(ConnectionError):
            self.server.respond(self)

    do_GET = do_POST

    def content(self) -> bytes:
        if self.headers.get("Transfer-Encoding", "").lower() != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length") or 0))
        chunks = []
        while size := int(self.rfile.readline().partition(b";")[0].strip() or b"0", 16):
            chunks.append(self.rfile.read(size))
            self.rfile.readline()
        self.rfile.readline()
        return b"".join(chunks)

    def answer(self, status: int, text: str, media_type: str = "application/json") -> None:
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    respond: Callable[[Exchange], None]

    def server_bind(self) -> None:
        # HTTPServer would look its own name up, which can take seconds without a network.
        TCPServer.server_bind(self)


@contextmanager
def serving(respond: Callable[[Exchange], None]) -> Iterator[str]:
    """Gives the address, without a final slash."""
    with _Server(("127.0.0.1", 0), Exchange) as server:
        server.respond = respond
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
