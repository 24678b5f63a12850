"""The table of Shapes and Tiles, played by mouse and by touch."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

# Each row has one of the three longest texts, and the tiles with the most slots are here too.
TILES = ["evolution", "highway", "captain", "maestro", "nitrogen", "lion", "aqueduct", "king", "wormhole"]
OPTIONS = {"tiles": TILES, "powers": ["pyre", "altar", "lever"]}

_CLIPPED = """(tile) => {
    const room = tile.closest(".pt-board").getBoundingClientRect(), card = tile.getBoundingClientRect();
    const spills = (inner, outer) => inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1
        || inner.left < outer.left - 1 || inner.right > outer.right + 1;
    const texts = [...tile.querySelectorAll(".pt-text")].filter((text) => text.textContent);
    return spills(card, room) || texts.some((text) => spills(text.getBoundingClientRect(), card));
}"""


def sit(person, **how):
    """One person plays both seats."""
    ann = person(**how)
    ann.open("shapes-and-tiles", ["person", "person"], options=OPTIONS)
    return ann


def tile(ann, name):
    return ann.stage.locator(f"[data-key='tile {name}']")


def pick_up(ann, shape):
    ann.press(ann.stage.locator(f"[data-key='bank {shape}']"))


def place(ann, shape, position):
    """The whole tile takes the click."""
    pick_up(ann, shape)
    ann.press(ann.playing(f"place {shape.partition('-')[2]} {position}"), position={"x": 14, "y": 12})


def pass_(ann):
    ann.press(ann.button("Pass"))
    if ann.page.locator("#confirm").is_visible():
        ann.confirm()


def pass_to_the_end(ann):
    while ann.await_turn():
        pass_(ann)


def test_a_game_is_played_to_its_end_on_a_laptop_that_shows_all_nine_tiles(person):
    ann = sit(person)
    tiles = ann.stage.locator("[data-key^='tile ']").all()
    # A laptop's whole screen, and what its browser's own bars leave of it.
    for height in (650, 768):
        ann.page.set_viewport_size({"width": 1366, "height": height})
        ann.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert [each.evaluate(_CLIPPED) for each in tiles] == [False] * 9
    expect(tile(ann, "Evolution")).to_contain_text("produce 4 circles; +8. Final: ruler -6.")

    pick_up(ann, "red-circle")
    ann.press(ann.button("Take back"))
    expect(ann.playing("place circle 1")).to_have_count(0)
    place(ann, "red-triangle", 2)
    place(ann, "blue-circle", 8)
    pick_up(ann, "red-square")
    ann.play("trump square 8 blue-circle")
    expect(ann.stage).to_contain_text("Trumped: bury your circle?")
    ann.press(ann.button("Bury on Pyre"))
    ann.press(ann.button("Convert a square to a circle"))
    ann.press(ann.stage.get_by_role("button", name="Use Pyre"))

    before = ann.step
    ann.press(tile(ann, "Highway"))
    ann.play("shape 2 red-triangle")
    for _ in range(2):
        ann.press(ann.button("Take back"))
    assert ann.step == before

    for action in ("use 2", "shape 2 red-triangle", "shape 8 red-square", "tile 3"):
        ann.play(action)
    expect(tile(ann, "Captain")).to_contain_text("Red rules")
    expect(tile(ann, "Highway")).to_contain_text("Cooldown")
    expect(ann.page.locator("#log")).to_contain_text("Highway: a red square moves from King to Captain.")

    pass_to_the_end(ann)
    ending = ann.page.get_by_role("dialog", name="(red) wins")
    expect(ending).to_contain_text("Captain+2")
    expect(ann.page.locator("#log")).to_contain_text("Final effects:Captain: red +2")


def test_a_game_is_played_to_its_end_by_touch_on_a_phone(person):
    ann = sit(person, phone=True)
    assert ann.fits_the_window()
    place(ann, "red-circle", 6)
    place(ann, "blue-square", 5)
    place(ann, "red-square", 3)
    pass_(ann)

    ann.press(tile(ann, "Lion").get_by_text("Lion"))
    expect(ann.page.get_by_role("dialog", name="Tile 6")).to_contain_text("receive 2 circles there.")
    ann.press(ann.button("Use Lion"))
    ann.play("tile 9")
    expect(ann.stage).to_contain_text("Captain: burn a shape?")
    ann.press(ann.button("Skip"))
    ann.play("shape 6 red-circle")

    ann.press(ann.button("Show every tile's text"))
    expect(tile(ann, "King")).to_contain_text("+15 for a lead of 7+")
    pass_to_the_end(ann)
    expect(ann.page.get_by_role("dialog", name="wins")).to_contain_text("Captain+2")


def test_shapes_and_tiles_are_seen_to_move(person):
    ann = sit(person, motion=True)
    ann.page.evaluate("""() => {
        const animate = Element.prototype.animate;
        window.glides = [];
        Element.prototype.animate = function (frames, timing) {
            if (frames.at(-1).translate) glides.push(this.dataset.key);
            return animate.call(this, frames, timing);
        };
    }""")
    for key in "c", "9":
        ann.key(key)
    pass_(ann)
    for key in "s", "9", "9", "1", "3":
        ann.key(key)
    glides = set(ann.page.evaluate("glides"))
    assert {"Wormhole 0 red-circle", "Wormhole 1 red-square", "tile Evolution", "tile Captain"} <= glides
