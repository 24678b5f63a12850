"""Whole games in Firefox and WebKit, by real pointer input: `python -m tests.browser.other_browsers`.

Name browsers or games to play only those, as in `WebKit hearts`.

It needs Debian's `firefox-esr`, `webkit2gtk-driver` and `xvfb`. Playwright drives only its own builds of
those browsers, so Firefox is spoken to in WebDriver BiDi, and WebKit in classic WebDriver.
"""

import base64
import contextlib
import itertools
import json
import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
from websockets.sync.client import connect

from playtable.games import BUNDLED
from tests.browser.pages import AIM
from tests.server.serving import Server, eventually

GAMES = {"hearts": (4, {}), "heist": (1, {"turn_limit": 2}), "shapes-and-tiles": (2, {})}
NOTE_ERRORS = "(window.errors = [], addEventListener('error', (event) => errors.push(event.message)), 0)"
STATUS = "document.querySelector('#status')"
IS_AT_REST = """!!document.querySelector(
    '#table:has(#status.yours, #status.over, .pt-dialog .pt-primary) #stage[aria-busy=false]')"""


@contextlib.contextmanager
def listening(command):
    """Start a program that takes a free loopback port in place of {port}, and yield that port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [word.format(port=port) for word in command]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(words, start_new_session=True, **quiet) as process:
        try:
            eventually(lambda: is_open(port))
            yield port
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def clicking(x, y):
    steps = [
        {"type": "pointerMove", "x": 1, "y": 1},
        {"type": "pointerMove", "x": x, "y": y},
        {"type": "pointerDown", "button": 0},
        {"type": "pointerUp", "button": 0},
    ]
    return [{"type": "pointer", "id": "mouse", "actions": steps}]


class Firefox:
    def __init__(self, stack, folder):
        command = ["firefox-esr", "--headless", "--profile", folder, "--remote-debugging-port", "{port}"]
        port = stack.enter_context(listening(command))
        self.link = stack.enter_context(connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None))
        self.ids = itertools.count()
        self.version = self.call("session.new", capabilities={})["capabilities"]["browserVersion"]
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.setViewport", context=self.tab, viewport={"width": 1280, "height": 800})

    def call(self, method, **params):
        self.link.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        reply = json.loads(self.link.recv(120))
        assert reply["type"] == "success", reply
        return reply["result"]

    def visit(self, url):
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def evaluate(self, expression):
        script = f"(async () => JSON.stringify(await ({expression})))()"
        reply = self.call(
            "script.evaluate", expression=script, target={"context": self.tab}, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def click(self, x, y):
        self.call("input.performActions", context=self.tab, actions=clicking(x, y))

    def screenshot(self):
        return self.call("browsingContext.captureScreenshot", context=self.tab)["data"]


class WebKit:
    def __init__(self, stack, folder):
        command = ["xvfb-run", "-a", "-s", "-screen 0 1400x1000x24", "WebKitWebDriver", "--port={port}"]
        port = stack.enter_context(listening(command))
        self.http = stack.enter_context(httpx.Client(timeout=120, trust_env=False))
        self.url = f"http://127.0.0.1:{port}/session"
        session = self.call("", capabilities={})
        self.url += f"/{session['sessionId']}"
        self.version = session["capabilities"]["browserVersion"]
        stack.callback(self.http.delete, self.url)

    def call(self, path, **body):
        response = self.http.post(self.url + path, json=body)
        assert response.is_success, response.text
        return response.json()["value"]

    def visit(self, url):
        self.call("/url", url=url)

    def evaluate(self, expression):
        return self.call("/execute/sync", script=f"return ({expression})", args=[])

    def click(self, x, y):
        self.call("/actions", actions=clicking(x, y))

    def screenshot(self):
        return self.http.get(f"{self.url}/screenshot").json()["value"]


def play(browser, server, game):
    """Play against random bots to the end, and return the result as the page words it."""
    (seats, options), rng = GAMES[game], random.Random(1)
    order = {"game": game, "seats": ["person", *["bot:random"] * (seats - 1)], "options": options}
    request = {"method": "POST", "headers": {"content-type": "application/json"}, "body": json.dumps(order)}
    browser.visit(server.url)
    table = browser.evaluate(f"fetch('/api/tables', {json.dumps(request)}).then((reply) => reply.json())")
    browser.visit(server.url + table["url"])
    browser.evaluate(NOTE_ERRORS)
    for _ in range(400):
        eventually(lambda: browser.evaluate(IS_AT_REST))
        if browser.evaluate(f"{STATUS}.className") == "over":
            assert browser.evaluate("errors") == []
            time.sleep(0.5)
            return browser.evaluate(f"{STATUS}.textContent"), browser.evaluate("stage.dataset.step")
        if point := browser.evaluate(f"({AIM})({[rng.random(), rng.random()]})"):
            browser.click(*point)
    raise AssertionError("The game did not end.")


def main(names):
    folder = Path(tempfile.mkdtemp())
    with Server(folder, *BUNDLED, seeds=[1]) as server:
        for kind in [each for each in (Firefox, WebKit) if each.__name__ in names] or (Firefox, WebKit):
            with contextlib.ExitStack() as stack:
                browser = kind(
                    stack, stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
                )
                for game in [name for name in names if name in GAMES] or GAMES:
                    result, steps = play(browser, server, game)
                    picture = folder / f"{kind.__name__}-{game}.png"
                    picture.write_bytes(base64.b64decode(browser.screenshot()))
                    print(
                        kind.__name__,
                        browser.version,
                        f"{game}, {steps} steps: {result}",
                        picture,
                        flush=True,
                    )


if __name__ == "__main__":
    main(sys.argv[1:])
