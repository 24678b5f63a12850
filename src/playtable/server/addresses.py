"""Where a server listens, and the names by which it may be reached."""

from __future__ import annotations

import contextlib
import errno
import ipaddress
import socket
import struct
import sys
from typing import Final
from urllib.parse import urlsplit

from playtable.engine.arguments import quoted
from playtable.errors import UsageError
from playtable.server.settings import DEFAULT_PORT, Settings

_PORTS_TRIED: Final = 20
_EVERYWHERE: Final = ("0.0.0.0", "::")
_SIOCGIFADDR: Final = 0x8915


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def origin_of(url: str) -> str:
    """Return a public URL as browsers write it in the Origin header."""
    try:
        parts = urlsplit(url.strip().lower())
        if parts.scheme in ("http", "https") and parts.hostname and not parts.path.strip("/"):
            usual = {"http": 80, "https": 443}[parts.scheme]
            port = "" if parts.port in (None, usual) else f":{parts.port}"
            return f"{parts.scheme}://{_bracketed(parts.hostname.encode('idna').decode())}{port}"
    except ValueError:
        pass
    raise UsageError(
        f"--public-url takes an address with no path, such as https://play.example.org, not {quoted(url)}."
    )


def is_own_name(host: str, settings: Settings) -> bool:
    """Whether a Host header is the server's own. A stranger's name that resolves to it is not."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    if is_loopback(name):
        return True
    if settings.public_url is not None and name == urlsplit(origin_of(settings.public_url)).hostname:
        return True
    if is_loopback(settings.host):
        return False
    with contextlib.suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    machine = socket.gethostname().lower()
    return name in (settings.host.lower(), machine, f"{machine.partition('.')[0]}.local")


def listen(host: str, port: int | None) -> socket.socket:
    ports = range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED) if port is None else [port]
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    is_dual = host == "::" and socket.has_dualstack_ipv6()
    for each in ports:
        try:
            return socket.create_server((host, each), family=family, backlog=2048, dualstack_ipv6=is_dual)
        except (OSError, OverflowError, TypeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0].rstrip(".")
                raise UsageError(f"Cannot listen on {quoted(host)}, port {each}: {cause}.") from None
    raise UsageError(f"Port {ports[0]} is in use. Name another with --port, or stop the program that has it.")


def url_for(settings: Settings, port: int) -> str:
    """Return the address that is best for opening the lobby, since invitations are made from it."""
    if settings.public_url is not None:
        return origin_of(settings.public_url)
    host = _network_address() if settings.host in _EVERYWHERE else settings.host
    if settings.host == "::" and not socket.has_dualstack_ipv6():
        host = "::1"
    return f"http://{_bracketed(host)}:{port}"


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _network_address() -> str:
    found = []
    if sys.platform == "linux":
        import fcntl

        # Linux often gives its own name a loopback address, so the interfaces are asked instead.
        with socket.socket() as probe:
            for _, name in socket.if_nameindex():
                with contextlib.suppress(OSError):
                    reply = fcntl.ioctl(probe, _SIOCGIFADDR, struct.pack("256s", name.encode()))
                    found.append(socket.inet_ntoa(reply[20:24]))
    else:
        with contextlib.suppress(OSError):
            found = socket.gethostbyname_ex(socket.gethostname())[2]
    return next((address for address in found if not is_loopback(address)), "127.0.0.1")
