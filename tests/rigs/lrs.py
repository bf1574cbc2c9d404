"""A small learning record store on loopback: POST Statements of xAPI 1.0.3 (part three, 2.1.2), and its mishaps."""

import base64
import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

VOIDED = "http://adlnet.gov/expapi/verbs/voided"


class RecordStore:
    def __init__(self, login=None, repeat=200):
        """`repeat` answers a known id. The spec allows 204 and 409, with nothing stored; many stores give 200."""
        self.login, self.repeat = login, repeat
        self.statements, self.requests = {}, []
        self.mishaps = []  # for the next requests: a function of the batch that gives the reply, or None for no mishap
        self.refuses = lambda statement: False

    @property
    def standing(self):
        """The statements that a query would find, less the voiding ones."""
        voiding = {
            each["id"]: each["object"]["id"] for each in self.statements.values() if each["verb"]["id"] == VOIDED
        }
        return [each for key, each in self.statements.items() if key not in voiding and key not in voiding.values()]

    def answer(self, path, headers, body):
        batch = json.loads(body)
        self.requests.append(batch)
        if path != "/xapi/statements":
            return 404, ""
        if self.login and headers["Authorization"] != f"Basic {base64.b64encode(self.login.encode()).decode()}":
            return 401, ""
        if not headers.get("X-Experience-API-Version", "").startswith("1.0."):
            return 400, "no version"
        if headers.get_content_type() != "application/json":
            return 400, "not JSON"
        return ((self.mishaps and self.mishaps.pop(0)) or self.store)(batch)

    def store(self, batch):
        ids = [each["id"] for each in batch]
        if len(set(ids)) < len(ids) or any(map(self.refuses, batch)):
            return 400, "a statement is\x1b faulty"
        if known := [each for each in batch if each["id"] in self.statements]:
            if any(each != self.statements[each["id"]] for each in known):
                return 409, ""
            if self.repeat != 200:
                return self.repeat, ""
        self.statements |= dict(zip(ids, batch, strict=True))
        return 200, json.dumps(ids)

    def lose_reply(self, batch):
        self.store(batch)

    def store_half(self, batch):
        return self.store(batch[: len(batch) // 2])

    def store_half_and_fail(self, batch):
        self.store_half(batch)
        return 500, ""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if reply := self.server.lrs.answer(self.path, self.headers, body):
            status, text, *extra = reply
            self.send_response(status)
            for name, value in {
                "X-Experience-API-Version": "1.0.3",
                "Content-Length": len(text),
                **dict(extra),
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(text.encode())

    def do_GET(self):
        self.server.lrs.requests.append(self.path)
        self.send_error(501)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(lrs, tls=None):
    """Gives its endpoint. `tls` is a server's context."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.lrs = lrs
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}/xapi/"
        finally:
            server.shutdown()
            thread.join()
