"""A person with a browser of their own, who uses a table as people do."""

import contextlib
import json
import os
import random
from pathlib import Path

HIGH_CARD = Path(__file__).parents[1] / "bagel/samples/high-card.json"
EXAMPLES = [Path(__file__).parents[2] / "examples" / name for name in ("cheat.py", "dice_market.py")]
AIM = Path(__file__).with_name("aim.js").read_text(encoding="utf-8").partition("\n")[2]

_LAPTOP = {"viewport": {"width": 1366, "height": 768}}
_PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}

_SETTLED = "#stage[aria-busy=false] .pt-scene"
_TO_PLAY = "#table:has(#status.yours, #status.over) " + _SETTLED


class Person:
    PATIENCE_MS = int(os.environ.get("PLAYTABLE_TEST_PATIENCE_MS", 90_000))

    def __init__(self, browser, server, *, phone, motion, size=None):
        self.server = server
        self.is_on_phone = phone
        self.context = browser.new_context(
            base_url=server.url,
            reduced_motion="no-preference" if motion else "reduce",
            **(_PHONE if phone else _LAPTOP)
            | ({"viewport": {"width": size[0], "height": size[1]}} if size else {}),
        )
        self.context.set_default_timeout(self.PATIENCE_MS)
        self.context.add_init_script(path=Path(__file__).with_name("wire.js"))
        self.page = self.context.new_page()
        self.stage = self.page.locator("#stage")
        self.status = self.page.locator("#status")
        self.problems = []
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("console", self._note)

    def _note(self, message):
        if "Content Security Policy" in message.text or message.text.startswith("Error: <"):
            self.problems.append(message.text)

    def open(self, game, seats, **order):
        """Make a table, and sit at it. Seats are `person`, `invited` or `bot:random`."""
        response = self.context.request.post("/api/tables", data={"game": game, "seats": seats, **order})
        assert response.ok, response.text()
        table = response.json()
        self.visit(table["url"])
        return table

    def visit(self, address):
        self.page.goto(address)
        self.settle()

    def join(self, invitation, name="Guest"):
        self.visit(invitation)
        self.page.locator("#join").get_by_label("Your name").fill(name)
        self.press(self.button("Take the seat"))

    def settle(self):
        """Wait until the page shows the effect of all that this person has done."""
        self.page.locator(_SETTLED).wait_for(state="attached")

    def await_turn(self):
        """False if the game has ended instead."""
        self.page.locator(_TO_PLAY).wait_for(state="attached")
        return self.status.get_attribute("class") == "yours"

    @property
    def step(self):
        return int(self.stage.get_attribute("data-step"))

    @property
    def sent(self):
        """The moves that the page has sent."""
        return [note["sent"] for note in self.page.evaluate("wire.notes") if "sent" in note]

    @contextlib.contextmanager
    def link_held(self):
        """Keep back all that the page sends, so that no new picture comes."""
        self.pause()
        self.page.evaluate("wire.isHeld = true")
        yield
        self.page.evaluate("wire.isHeld = false")
        self.settle()

    def press(self, locator, **where):
        """A click, or on a phone a tap."""
        self.pause()
        (locator.tap if self.is_on_phone else locator.click)(**where)
        self.settle()

    def drag(self, source, target):
        """Carry one thing to another with the mouse, or on a phone with a finger."""
        self.pause()
        boxes = [each.bounding_box() for each in (source, target)]
        (x, y), (end_x, end_y) = (
            (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes
        )
        way = [{"x": x + (end_x - x) * step / 5, "y": y + (end_y - y) * step / 5} for step in range(6)]
        if self.is_on_phone:
            finger = self.context.new_cdp_session(self.page)
            for kind, points in [("Start", way[:1]), *(("Move", [point]) for point in way[1:]), ("End", [])]:
                finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        else:
            self.page.mouse.move(x, y)
            self.page.mouse.down()
            self.page.mouse.move(end_x, end_y, steps=5)
            self.page.mouse.up()

    def pause(self):
        """Move the hand away, so that the next press is never the second half of a double click."""
        self.page.evaluate("dispatchEvent(new PointerEvent('pointermove', {clientX: -99, clientY: -99}))")

    def confirm(self):
        """Answer a warning. The move is sent once the dialog has closed."""
        count = len(self.sent)
        self.press(self.button("Go ahead"))
        self.page.wait_for_function(
            "(count) => wire.notes.filter((note) => note.sent).length > count", arg=count
        )
        self.settle()

    def key(self, name):
        self.pause()
        self.page.keyboard.press(name)
        self.settle()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def playing(self, action):
        """The element that makes an action, leaving out any that only repeats another."""
        return self.stage.locator(f"[data-play={json.dumps(action, ensure_ascii=False)}][tabindex='0']").first

    def play(self, action):
        self.press(self.playing(action))

    def play_out(self, seed=0):
        """Click at random on what is marked until the game ends, and return how many clicks that took."""
        dice, clicks = random.Random(seed), 0
        marked = self.stage.locator("[data-play], [data-click].pt-legal, [data-click]:has(> .pt-legal)")
        confirming = self.stage.locator(".pt-primary[data-play]")
        while self.await_turn():
            choices = confirming if confirming.count() else marked
            self.press(choices.nth(dice.randrange(choices.count())))
            clicks += 1
        return clicks

    def fits_the_window(self):
        """Whether nothing of the page has to be scrolled to sideways."""
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
