"""Starting a server, and stopping it in good order."""

from __future__ import annotations

import asyncio
import contextlib
import gc
import signal
import socket
import sys
from collections.abc import Callable, Iterator

import uvicorn
from uvicorn.loops.auto import auto_loop_factory

from playtable.errors import UsageError
from playtable.server.addresses import is_loopback, listen, origin_of, url_for
from playtable.server.settings import Settings
from playtable.server.storage.database import open_database
from playtable.server.storage.store import Store
from playtable.server.tables.registry import Registry
from playtable.server.web.app import app_for


def serve(settings: Settings, on_ready: Callable[[str], None] = print) -> None:
    """Run until Ctrl-C or SIGTERM. `on_ready` is given the lobby's address."""
    if settings.watch and (settings.public_url is not None or not is_loopback(settings.host)):
        raise UsageError("--watch shows every seat's secrets, so it cannot go with --host or --public-url.")
    if settings.public_url is not None:
        origin_of(settings.public_url)
    _allow_files(settings.limits.sockets + 1000)
    with listen(settings.host, settings.port) as listener:
        store = Store(open_database(settings.database), settings.database_seconds)
        try:
            with asyncio.Runner(loop_factory=auto_loop_factory(use_subprocess=False)) as runner:
                runner.run(_run(Registry(settings, store), listener, on_ready))
        finally:
            store.close()


async def _run(registry: Registry, listener: socket.socket, on_ready: Callable[[str], None]) -> None:
    settings = registry.context.settings
    # Accepted sockets inherit it. Without it, an answer can wait 40 ms behind its frame.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    try:
        await registry.open()
        config = uvicorn.Config(
            app_for(registry),
            ws="websockets-sansio",
            ws_max_size=settings.limits.message_bytes,
            # A frame is a few kilobytes. Compressing it costs more time and memory than it saves.
            ws_per_message_deflate=False,
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=10,
        )
        server = uvicorn.Server(config)
        with _stopping_on_signals(server):
            # Collections would otherwise walk every imported module, and hold up all tables while they did.
            gc.freeze()
            gc.set_threshold(1000, 2, 200)
            sys.setswitchinterval(0.001)  # A write takes Python's lock several times on its way.
            on_ready(url_for(settings, listener.getsockname()[1]))
            await server.serve([listener])
    finally:
        await registry.close()


@contextlib.contextmanager
def _stopping_on_signals(server: uvicorn.Server) -> Iterator[None]:
    """Keep signals from ending the process. Uvicorn raises its own again, before the tables have closed."""

    def stop(*_: object) -> None:
        server.should_exit = True

    before = {each: signal.signal(each, stop) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


def _allow_files(count: int) -> None:
    """Raise the limit on open files. Each socket is one, and the usual limit is 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))
