"""Serving a bare sheet, from a file or an address, and uploading a JSON game with its sheet."""

import asyncio

from playtable.server.games import watching
from playtable.server.games.hosted_game import HostedGame, Pools
from playtable.server.workers.pool import Caps, Pool
from tests.bagel.test_sheets import CARDS, high_card_from
from tests.publishing import publishing
from tests.server.serving import Server

SHEET = "Name,Qty,Text\nAnvil,4,Old words\n"


def test_a_sheet_s_table_follows_edits_and_outlasts_a_restart_and_its_address(tmp_path):
    (file := tmp_path / "forge.csv").write_text(SHEET)
    pages = {"/mill.csv": SHEET}
    with publishing(pages) as web, Server(tmp_path, file, web.url + "/mill.csv", watch=True) as server:
        ann = server.visitor()
        tables = [ann.open(game) for game in ("forge", "mill")]
        views = [ann.connect(table) for table in tables]
        for table, page in zip(tables, views, strict=True):
            server.visitor().join(table).move("deal deck-0 1")
            page.until(lambda frame: frame["step"] == 1)
            page.move("play 1 middle")
        pages["/mill.csv"] = "Name,Qty,Text\nTongs,4,New words\n"
        file.write_text(pages["/mill.csv"])
        for page in views:
            page.until(lambda frame: "New words" in frame["picture"]["html"])
            assert page.log[-1]["text"] == "seat 0 plays Tongs in the middle."
            assert page.refusal("hint") == page.refusal("concede") == "invalid"
        for order in (
            {"seats": ["person", "bot"]},
            {"timer": 60},
            {"options": {"cards": web.url + "/x.csv"}},
        ):
            assert ann.http.post("/api/tables", json={"game": "forge", **order}).status_code == 400
        assert "/x.csv" not in web.asked

        pages.clear()
        server.stop()
        server.start()
        for table in tables:
            page = ann.connect(table)
            page.move("flip 1")
            assert page.until(lambda frame: frame["step"] == 3) and "Tongs" in page.log[-1]["text"]


def test_a_mistake_in_a_published_sheet_stops_no_table(monkeypatch, caplog):
    monkeypatch.setitem(watching._POLL_SECONDS, False, 0.01)
    pages = {"/mill.csv": SHEET}

    async def spoil(address):
        pool = Pool(Caps(60, 2000), 1, 1)
        game = await HostedGame("mill", address, Pools(pool, pool, pool)).ready()
        pages["/mill.csv"] = "Name,Qty\nAnvil,four\n"
        polling = asyncio.create_task(watching.poll(game, is_watched=False))
        try:
            async with asyncio.timeout(60):
                while "row 2, column B" not in caplog.text:
                    await asyncio.sleep(0.01)
            assert game.problem is None
            return await game.ask("begin", "lane", players=2, options={}, seed=1)
        finally:
            polling.cancel()
            await pool.close()

    with publishing(pages) as web:
        assert asyncio.run(spoil(web.url + "/mill.csv"))["opening"]["options"]["cards"][0]["copies"] == 4


def test_an_upload_may_bring_its_own_sheet_and_no_other(tmp_path):
    with Server(tmp_path, "tic-tac-toe") as server:
        ann = server.visitor()

        def upload(variants, *sheets):
            files = [("game.json", high_card_from(variants)), *((name, CARDS) for name in sheets)]
            return ann.http.post("/uploads", files=[("file", each) for each in files])

        key = upload("My cards.csv", "My cards.csv").headers["location"].rpartition("/")[2]
        assert len(ann.connect(ann.open(key, seats=["person", "person"])).actions) == 3
        assert "there is no such file" in upload("My cards.csv").text
        assert "not a file in the game" in upload(f"../{key}/My cards.csv").text
