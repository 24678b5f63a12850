"""A real server in a process of its own, on a free loopback port, and a stand-in for a browser.

with Server(tmp_path, seeds=[1]) as server:
    ann = server.visitor()
    table = ann.open("tic-tac-toe", seats=["person", "bot:random"])
    page = ann.connect(table)
    page.move("place b2")

With Playwright, `context.request.post(server.url + "/api/tables", data={...})` seats that browser.
"""

import atexit
import itertools
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx
from websockets.sync.client import connect

PATIENCE = 120

_ROOMY = {name: [10_000, 10_000] for name in ("requests", "tables", "uploads", "messages")}

_idle_launchers = []


def _new_launcher():
    command = [sys.executable, "-P", str(Path(__file__).with_name("launcher.py"))]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    launcher = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=one_thread
    )
    atexit.register(launcher.stdin.close)
    return launcher


def eventually(condition):
    """For what no socket announces."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


class Server:
    """Takes any field of `Settings`. `seeds` is a list that tables take in turn, and `limits` a dict."""

    def __init__(self, folder, *games, **settings):
        self.settings = {
            "games": [str(game) for game in games],
            "port": 0,
            "database": str(Path(folder) / "tables.db"),
            "bot_pause": 0,
            "compile_bots": False,
            "training_seconds": 0,
            "workers": 1,
            "shortest_timer": 0.01,
            **settings,
            "limits": _ROOMY | settings.get("limits", {}),
        }
        self.pid = None
        self._visitors = []

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        for visitor in self._visitors:
            visitor.close()
        self.stop()

    def launch(self):
        """Begin to start, without waiting."""
        self._launcher = _idle_launchers.pop() if _idle_launchers else _new_launcher()
        print(json.dumps([self.settings, dict(os.environ)]), file=self._launcher.stdin, flush=True)
        self.pid = int(self._launcher.stdout.readline())
        atexit.register(self.stop)

    def start(self):
        """After `stop` or `kill`, it starts again on the same port and database."""
        if self.pid is None:
            self.launch()
        url = self._launcher.stdout.readline().strip()
        assert url.startswith("http"), "The server did not start."
        if not self.settings["port"]:
            self.settings["port"] = int(url.rpartition(":")[2])
        self.url = f"http://127.0.0.1:{self.settings['port']}"
        return self

    def stop(self):
        """Returns the exit status."""
        return None if self.pid is None else self._end(signal.SIGTERM)

    def kill(self):
        self._end(signal.SIGKILL)

    def _end(self, how):
        os.kill(self.pid, how)
        self.pid = None
        status = int(self._launcher.stdout.readline())
        _idle_launchers.append(self._launcher)
        return status

    def visitor(self, cookie=None):
        self._visitors.append(Visitor(self.url, cookie))
        return self._visitors[-1]


class Visitor:
    """One browser, with its cookie."""

    def __init__(self, url, cookie=None):
        self.url = url
        self.http = httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False, verify=False)
        if cookie is not None:
            self.http.cookies.set("playtable", cookie, "127.0.0.1")
        self._pages = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        for page in self._pages:
            page.close()
        self.http.close()

    def open(self, game, **order):
        """A new table: its `id`, `url`, `socket` and `invitation`."""
        response = self.http.post("/api/tables", json={"game": game, **order})
        assert response.status_code == 201, response.text
        return response.json()

    def connect(self, table, **look):
        if not self.http.cookies:
            self.http.get("/api/")
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        self._pages.append(Page(self.url.replace("http", "ws", 1) + table["socket"], cookies))
        self._pages[-1].look(**look)
        return self._pages[-1]

    def at(self, server):
        """The same browser, at another process."""
        return server.visitor(self.http.cookies["playtable"])

    def join(self, table):
        page = self.connect(table)
        page.do("join", token=table["invitation"].partition("#seat=")[2])
        return page


class Page:
    """A table's socket. It keeps the latest `frame`, the whole `log`, and the text of all that it `heard`."""

    _ids = itertools.count()

    def __init__(self, url, cookies):
        self.socket = connect(
            url,
            additional_headers={"cookie": cookies},
            proxy=None,
            open_timeout=PATIENCE,
            max_size=None,
            max_queue=None,
        ).__enter__()
        self.frame = None
        self.log = []
        self.talk = []
        self.heard = []
        self._answers = {}
        self._serials = itertools.count(1)

    def close(self):
        self.socket.close()

    @property
    def actions(self):
        return self.frame["picture"]["actions"]

    def _hear(self, timeout):
        self.heard.append(self.socket.recv(timeout))
        message = json.loads(self.heard[-1])
        if message["type"] == "frame":
            self.frame = message
            self.log[message["log"]["from"] :] = message["log"]["entries"]
            self.talk[message["talk"]["from"] :] = message["talk"]["entries"]
        else:
            self._answers[message.get("id")] = message

    def until(self, condition):
        """The first frame, from the latest on, of which the condition holds."""
        deadline = time.monotonic() + PATIENCE
        while self.frame is None or not condition(self.frame):
            self._hear(deadline - time.monotonic())
        return self.frame

    def look(self, **look):
        serial = next(self._serials)
        self.socket.send(json.dumps({"type": "look", "serial": serial, **look}))
        return self.until(lambda frame: frame["serial"] == serial)

    def send(self, type, **request):
        """Returns the request's id. Where it needs them, the seat and version are the frame's."""
        usual = {
            "id": f"request-{next(self._ids)}",
            "seat": self.frame["seat"],
            "version": self.frame["version"],
        }
        request = {"type": type, **usual, **request}
        self.socket.send(json.dumps(request))
        return request["id"]

    def answer(self, id):
        while id not in self._answers:
            self._hear(PATIENCE)
        return self._answers.pop(id)

    def ask(self, type, **request):
        return self.answer(self.send(type, **request))

    def do(self, type, **request):
        answer = self.ask(type, **request)
        assert answer["type"] == "done", answer
        return answer

    def refusal(self, type, **request):
        """The code, of a request that must be refused with a reason."""
        answer = self.ask(type, **request)
        assert answer["type"] == "refused" and answer["reason"], answer
        return answer["code"]

    def move(self, action=None, **request):
        """By default, the first legal action."""
        return self.do("move", action=action or self.actions[0], **request)

    def play_out(self):
        """Play first actions for this browser's seats until the game ends."""
        while True:
            frame = self.until(
                lambda frame: frame["result"] or frame["fault"] or frame["seat"] in frame["acting"]
            )
            if frame["result"] or frame["fault"]:
                return frame
            self.move()


class PatchedPage:
    """What a page does with the patches that it is sent."""

    def __init__(self):
        self.fragments = []

    def html(self, patch):
        shown = [part if isinstance(part, str) else self.fragments[part] for part in patch["parts"]]
        added = [part for part in patch["parts"] if isinstance(part, str)]
        self.fragments = shown if patch["trim"] else self.fragments + added
        return "".join(shown)
