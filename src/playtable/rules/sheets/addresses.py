"""Sheets that are published on the web, such as a Google Sheet as CSV."""

from __future__ import annotations

import contextlib
import enum
import hashlib
import re
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextvars import ContextVar
from pathlib import Path, PurePosixPath
from typing import Final, NamedTuple
from urllib.parse import parse_qs, quote, unquote, urlsplit

from playtable.compiler import cache
from playtable.errors import printable
from playtable.files import write_atomically
from playtable.rules.sheets.grids import MOST_BYTES, Unreadable

MOST_SECONDS: Final = 15
_LONGEST_REUSE: Final = 30
"""Seconds for which an answer is used again, where its server allows at least that."""
_PUBLISH: Final = "Publish it as CSV: in Google Sheets, that is File > Share > Publish to web."
_WEB_PAGE: Final = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|head|body|meta|script|!--|\?xml)", re.I
)


class Address(str):
    """A sheet's web address, which the host's own rules or command line gave.

    Only this class is ever fetched. An option that came through JSON, from a record or a visitor, is plain
    text, and so cannot make this computer send a request.
    """

    __slots__ = ()

    @property
    def name(self) -> str:
        """A file name for it: the end of its path if that looks like one, or else `cards.csv`."""
        name = PurePosixPath(
            unquote(re.split("[?#]", self)[0].split("/", 3)[-1] * (self.count("/") > 2))
        ).name
        return name if re.fullmatch(r".+\.\w{3,4}", name) else "cards.csv"

    @property
    def stem(self) -> str:
        return self.name.rpartition(".")[0]


def is_address(text: object) -> bool:
    """Return whether a value is text that begins as a web address does."""
    return isinstance(text, str) and text.lower().startswith(("http://", "https://"))


class Copies(enum.Enum):
    """When the last copy of a sheet stands in for its address."""

    NEVER = enum.auto()
    IF_UNREACHABLE = enum.auto()
    ALWAYS = enum.auto()


class _Answer(NamedTuple):
    data: bytes
    expires: float


_copies = ContextVar("copies", default=Copies.NEVER)
_fetched = ContextVar[dict[Address, bytes]]("fetched")
_answers: dict[str, _Answer] = {}
failures: Final[dict[str, str]] = {}
"""For each address whose copy is standing in for it, why."""


@contextlib.contextmanager
def using_copies(when: Copies) -> Iterator[None]:
    """Keep a copy of each sheet on disk, so that a server's tables do not depend on the network.

    The copies are renewed only if the block succeeds, so a sheet with a mistake never replaces a sound one.
    """
    fetched: dict[Address, bytes] = {}
    tokens = _copies.set(when), _fetched.set(fetched)
    try:
        yield
    finally:
        _copies.reset(tokens[0])
        _fetched.reset(tokens[1])
    for address, data in fetched.items():
        with contextlib.suppress(OSError):
            if not (copy := _copy_of(address)).is_file() or copy.read_bytes() != data:
                copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_atomically(copy, data, private=True)


def contents_at(address: Address) -> bytes:
    """Return a published sheet's bytes, or raise `Unreadable`."""
    when, copy = _copies.get(), _copy_of(address)
    if when is Copies.NEVER:
        return _fetch(address)
    if when is Copies.ALWAYS and copy.is_file():
        return copy.read_bytes()
    try:
        data = _fetch(address)
    except Unreadable as problem:
        if not copy.is_file():
            raise
        failures[address] = str(problem)
        return copy.read_bytes()
    failures.pop(address, None)
    _fetched.get()[address] = data
    return data


def _copy_of(address: Address) -> Path:
    return cache.folder().with_name("sheets") / hashlib.sha256(address.encode(errors="replace")).hexdigest()


def as_download(address: str) -> str:
    """Return the address of the CSV, given that of a Google Sheet's page. Any other is left as it is."""
    parts = urlsplit(address)
    found = re.fullmatch(
        r"(/spreadsheets/(?:u/\d+/)?d/(e/)?[\w-]+)(?:/(?:edit|view|pubhtml|htmlview)?)?", parts.path
    )
    if parts.hostname != "docs.google.com" or found is None:
        return address
    tabs = parse_qs(f"{parts.fragment}&{parts.query}").get("gid", [])
    ending = "pub?output=csv" if found[2] else "export?format=csv"
    return f"https://docs.google.com{found[1]}/{ending}" + "".join(f"&gid={tab}" for tab in tabs[:1])


def _fetch(address: Address) -> bytes:
    if address in _answers and time.monotonic() < _answers[address].expires:
        return _answers[address].data
    # A socket's timeout holds for each read, and not at all for looking up a name, so a thread is waited for.
    future = Future[_Answer]()

    def work() -> None:
        try:
            future.set_result(_download(address))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        _answers[address] = answer = future.result(MOST_SECONDS)
    except TimeoutError:
        raise Unreadable(f"it did not arrive within {MOST_SECONDS} seconds. Try again.") from None
    return answer.data


def _download(address: Address) -> _Answer:
    import http.client
    import urllib.error
    from urllib import request

    opener = request.OpenerDirector()  # The usual one would follow a redirect to ftp: too.
    for handler in (
        *(request.ProxyHandler, request.HTTPHandler, request.HTTPSHandler, request.UnknownHandler),
        *(request.HTTPRedirectHandler, request.HTTPErrorProcessor, request.HTTPDefaultErrorHandler),
    ):
        opener.add_handler(handler())
    opener.addheaders = [("User-Agent", "Playtable")]
    deadline, data = time.monotonic() + MOST_SECONDS, bytearray()
    try:
        with opener.open(
            quote(as_download(address), "%/:?#[]@!$&'()*+,;="), timeout=MOST_SECONDS
        ) as response:
            while len(data) + (response.length or 0) <= MOST_BYTES and (chunk := response.read1(1 << 16)):
                data += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
            missing, headers = response.length or 0, response.headers
    except TimeoutError:
        raise
    except urllib.error.HTTPError as error:
        error.close()
        raise Unreadable(_refusal(error.code)) from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        words = printable(str(getattr(cause, "strerror", None) or cause)[:100].strip(". \r\n"))
        raise Unreadable(f"it cannot be fetched: {words}. Check the address and your connection.") from None
    if len(data) + missing > MOST_BYTES:
        raise Unreadable(f"it is over the limit of {MOST_BYTES >> 20} MB.")
    if missing:
        raise Unreadable("the connection closed before all of it had arrived. Try again.")
    if _WEB_PAGE.match(data):
        raise Unreadable(f"it gives a web page, such as one to sign in, and not a sheet. {_PUBLISH}")
    age = re.search(r"max-age=(\d{1,9})", headers.get("Cache-Control", ""))
    return _Answer(bytes(data), time.monotonic() + min(int(age[1]) if age else 0, _LONGEST_REUSE))


def _refusal(status: int) -> str:
    if status in (401, 403):
        return f"it is private (HTTP {status}). {_PUBLISH}"
    if status in (404, 410):
        return f"there is nothing at that address (HTTP {status}). Check it, and that it is still published."
    if 300 <= status < 400:
        return "it redirects without end, or to something other than a web address."
    return f"its server failed (HTTP {status}). Try again later."
