"""A chat endpoint on loopback that replies as a test scripts it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def reply(verdict, stances, towards=(), against=(), confidence=90, case="", searches=()):
    """`stances` are in the passages' order, and each quote is a passage's number and words."""

    def side(quotes):
        listed = [{"passage": number, "quote": quote} for number, quote in quotes]
        return {"quotes": listed, "case": case if quotes else ""}

    return json.dumps(
        {
            "stances": dict(enumerate(stances, 1)),
            "for": side(towards),
            "against": side(against),
            "weighing": "",
            "verdict": verdict,
            "confidence": confidence,
            "searches": searches,
        }
    )


def passages(messages):
    """As the model is given them."""
    return [json.loads(line) for line in messages[-1]["content"].splitlines()[2:]]


def believing(verdict, words="", **details):
    """A script that rests its verdict on each passage with these words, and ignores the rest."""
    stance, side = ("supports", "towards") if verdict == "true" else ("refutes", "against")

    def script(messages):
        given = passages(messages)
        quotes = [(p["passage"], p["text"]) for p in given if words in p.get("text", "")]
        stances = [stance if p["passage"] in dict(quotes) else "unrelated" for p in given]
        return reply(verdict, stances, **{side: quotes}, **details)

    return script


class FakeModel:
    """`script(messages)` gives the reply's text, an HTTP status, or the bytes of a whole body."""

    TOKENS = 700

    def __init__(self):
        self.requests = []
        self.script = lambda messages: 500
        self.refuses = set()
        """Fields of a request that get HTTP 400."""
        self.awake = threading.Event()
        """While it is clear, every call hangs."""
        self.awake.set()

    def __enter__(self):
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                status, body = answer(self.rfile.read(int(self.headers["Content-Length"])))
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self.awake.set()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, body):
        self.requests.append(request := json.loads(body))
        self.awake.wait()
        said = 400 if self.refuses & request.keys() else self.script(request["messages"])
        if isinstance(said, int):
            return said, b"{}"
        if isinstance(said, bytes):
            return 200, said
        usage = {"total_tokens": self.TOKENS}
        return 200, json.dumps(
            {"choices": [{"message": {"content": said}}], "usage": usage}
        ).encode()
