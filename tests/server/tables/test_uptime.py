"""Only a real silence of the server counts as an outage."""

import asyncio
import contextlib

from playtable.server.tables import uptime


class NotingStore:
    is_failing = False

    def __init__(self):
        self.promises = []

    async def write(self, query, next_in, known_until):
        self.promises.append(next_in)
        return []


def test_a_server_with_no_clock_keeps_its_promise_of_a_quick_beat_before_it_slows_down():
    async def beats():
        store = NotingStore()
        clock = uptime.Uptime(store)
        await clock.beat()
        beating = asyncio.create_task(clock.keep_beating(lambda: False, lambda: None))
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(10):
                while len(store.promises) < 2:
                    await asyncio.sleep(0.05)
        beating.cancel()
        return store.promises

    assert asyncio.run(beats()) == [1, 30]
