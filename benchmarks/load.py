"""A server under load on loopback: how long a move takes to reach both players, and the memory it needs.

python -m benchmarks.load [--seconds 60] [--tables 1000] [--rate 150] [--database postgresql://...]
"""

import argparse
import asyncio
import gc
import json
import random
import secrets
import sys
import tempfile
import time

import httpx
import numpy as np
import psutil
from websockets.asyncio.client import connect

from benchmarks.reporting import Table, machine
from playtable.games import BUNDLED
from playtable.server.settings import Limits
from tests.server.serving import Server

TABLES = 1000
MOVES_A_SECOND = 150
LOOK = {"type": "look", "room": [1086, 716], "patches": True, "sentences": True}
"""As the table's page sends it."""


class Player:
    """A page that keeps its latest frame."""

    def __init__(self, socket):
        self.socket = socket
        self.frame = None
        self.answers = {}
        self.news = asyncio.Condition()
        self.listener = asyncio.create_task(self._listen())

    @classmethod
    async def at(cls, url, table, headers):
        address = url.replace("http", "ws", 1) + table["socket"]
        player = cls(await connect(address, additional_headers=headers, proxy=None, open_timeout=60))
        await player.socket.send(json.dumps(LOOK))
        await player.until(lambda: player.frame)
        return player

    async def _listen(self):
        async for text in self.socket:
            message = json.loads(text)
            if message["type"] == "frame":
                self.frame = message
            else:
                self.answers[message["id"]] = message
            async with self.news:
                self.news.notify_all()

    async def until(self, condition):
        async with asyncio.timeout(60), self.news:
            await self.news.wait_for(condition)

    async def do(self, **request):
        id = secrets.token_hex(6)
        await self.socket.send(json.dumps({"id": id, **request}))
        await self.until(lambda: id in self.answers)
        answer = self.answers.pop(id)
        assert answer["type"] == "done", answer


class Pair:
    """Two people at a table. Where a game needs more seats, the host has them."""

    def __init__(self, url, http, game, number):
        self.url, self.http, self.game = url, http, game
        # As if from behind a proxy, since the server limits what one address may do.
        self.address = f"10.0.{number // 256}.{number % 256}"
        self.players = []

    async def sit_down(self):
        for player in self.players:
            await player.socket.close()
        host, guest = (
            {"cookie": f"playtable={secrets.token_urlsafe(32)}", "x-forwarded-for": self.address}
            for _ in range(2)
        )
        seats = ["person", "invited", "person", "person"][: 4 if self.game == "hearts" else 2]
        order = {"game": self.game, "seats": seats}
        table = (await self.http.post("/api/tables", json=order, headers=host)).json()
        self.players = [await Player.at(self.url, table, headers) for headers in (host, guest)]
        await self.players[1].do(type="join", token=table["invitation"].partition("=")[2])

    async def move(self, dice):
        """It ends when the mover has its answer and both have the new picture."""
        mover = next(player for player in self.players if player.frame["seat"] in player.frame["acting"])
        frame = mover.frame
        action = dice.choice(frame["picture"]["actions"])
        await mover.do(type="move", seat=frame["seat"], version=frame["version"], action=action)
        for player in self.players:
            await player.until(lambda player=player: player.frame["version"] > frame["version"])
        assert mover.frame["fault"] is None, mover.frame["fault"]


def processes_of(server):
    parent = psutil.Process(server.pid)
    return [parent, *parent.children(recursive=True)]


def processor_seconds(server):
    return sum(sum(process.cpu_times()[:2]) for process in processes_of(server))


def busy_seconds():
    """Of the whole machine."""
    times = psutil.cpu_times()
    return sum(times) - times.idle - getattr(times, "iowait", 0)


async def measure(server, seconds, tables, moves_a_second):
    dice, names = random.Random(1), list(BUNDLED)
    delays, memory = [], []
    async with httpx.AsyncClient(base_url=server.url, trust_env=False, timeout=60) as http:
        resting = [Pair(server.url, http, names[place % len(names)], place) for place in range(tables)]
        for pair in resting:
            await pair.sit_down()
        health = (await http.get("/health")).json()

        async def play(pair, due):
            await pair.move(dice)
            delays.append(time.perf_counter() - due)
            if pair.players[0].frame["result"]:
                await pair.sit_down()
            resting.append(pair)

        async def weigh():
            while True:
                memory.append(
                    await asyncio.to_thread(lambda: sum(p.memory_info().rss for p in processes_of(server)))
                )
                await asyncio.sleep(2)

        gc.freeze()  # Or the client's own pauses would be counted against the server.
        weighing, spent = asyncio.create_task(weigh()), processor_seconds(server)
        in_main = sum(processes_of(server)[0].cpu_times()[:2])
        began, own, busy = time.perf_counter(), time.process_time(), busy_seconds()
        # Moves are due at random times, however slow the server is, and are timed from when they were due.
        moments = sorted(dice.uniform(0, seconds) for _ in range(seconds * moves_a_second))
        async with asyncio.TaskGroup() as moves:
            for moment in moments:
                await asyncio.sleep(began + moment - time.perf_counter())
                while not resting:
                    await asyncio.sleep(0.01)
                moves.create_task(play(resting.pop(dice.randrange(len(resting))), began + moment))
        elapsed = time.perf_counter() - began
        rate, spent = len(delays) / elapsed, processor_seconds(server) - spent
        in_main = sum(processes_of(server)[0].cpu_times()[:2]) - in_main
        own, busy = time.process_time() - own, busy_seconds() - busy
        weighing.cancel()
        await asyncio.gather(*(player.socket.close() for pair in resting for player in pair.players))
    median, slow = np.percentile(delays, [50, 99]) * 1000
    table = Table("Measure", "Figure")
    table.row("Tables", f"{health['tables']}", target=f"{TABLES}", met=health["tables"] >= TABLES)
    table.row("Sockets", f"{health['sockets']}", target=f"{2 * TABLES}", met=health["sockets"] >= 2 * TABLES)
    table.row("Moves a second", f"{rate:.1f}", target=f"{MOVES_A_SECOND}", met=round(rate) >= MOVES_A_SECOND)
    table.row("Median", f"{median:.0f} ms")
    table.row("99th percentile", f"{slow:.0f} ms", target="under 100 ms", met=slow < 100)
    each = spent / len(delays) * 1000
    table.row("Server's processor time a move", f"{each:.1f} ms", target="under 5 ms", met=each < 5)
    table.row("Of that, in its main process", f"{in_main / len(delays) * 1000:.1f} ms")
    table.row("Client's processor time a move", f"{own / len(delays) * 1000:.1f} ms")
    table.row("Cores that other programs kept busy", f"{max(0, busy - spent - own) / elapsed:.2f}")
    count = len(processes_of(server))
    table.row(
        f"Peak memory of its {count} processes",
        f"{max(memory) / 1e6:.0f} MB",
        target="under 1 GB",
        met=max(memory) < 1e9,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--tables", type=int, default=TABLES)
    parser.add_argument("--rate", type=int, default=MOVES_A_SECOND, help="Moves a second.")
    parser.add_argument("--database", help="By default, a new SQLite file.")
    given = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        database = {"database": given.database} if given.database else {}
        with Server(folder, workers=None, limits=vars(Limits()), **database) as server:
            asyncio.run(measure(server, given.seconds, given.tables, given.rate))
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
