"""Fetching what the user asked for by its address. Nothing else in Athar uses the network."""

import io
import ipaddress
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import httpx

from athar import __version__
from athar.errors import InputError, PassingError
from athar.workflows.report import Report
from recognizer.messages import Message

PAUSES = (0.5, 2.0, 5.0)
"""Seconds before each further attempt."""
_LONGEST_PAUSE = 60
_PASSING = {408, 425, 429, 500, 502, 503, 504}
# After this many files in a row, a server that does not answer is taken to be down.
_PATIENCE = 3

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


def _resolve(host: str) -> list[Address]:
    # Behind a proxy a name need not resolve here; otherwise the request itself will fail and say so.
    with suppress(OSError, UnicodeError):
        return [ipaddress.ip_address(found[4][0]) for found in socket.getaddrinfo(host, None)]
    return []


def may_lead(origin: Sequence[Address], target: Sequence[Address]) -> bool:
    """What came from the internet may not send Athar into the user's own computer or network."""

    def allowed(address: Address) -> bool:
        same_network = any(not o.is_global and not o.is_loopback for o in origin) and address.is_private
        return (
            address.is_global
            or address in origin
            or (same_network and not (address.is_loopback or address.is_link_local))
        )

    return all(map(allowed, target))


class Downloads:
    """For the addresses that one manifest or download leads to. `origin` is its own, or empty if it is a file."""

    def __init__(self, origin: str, report: Report) -> None:
        self._origin, self._report, self._unanswered = origin, report, 0
        self._client = httpx.Client(
            headers={"User-Agent": f"Athar/{__version__}"},
            timeout=httpx.Timeout(60, connect=15),
            follow_redirects=True,
            event_hooks={"request": [self._check]},
        )

    def close(self) -> None:
        self._client.close()

    def _check(self, request: httpx.Request) -> None:
        home = httpx.URL(self._origin).host if self._origin else "localhost"
        if request.url.host != home and not may_lead(_resolve(home), _resolve(request.url.host)):
            raise InputError(
                Message("{0} is on a private network, which a manifest from elsewhere may not reach.", request.url)
            )

    def _wait(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self._report.stop_if_cancelled()
            time.sleep(min(0.1, seconds))

    def _attempt(self, address: str, sink: BinaryIO, limit: int, *, resuming: bool) -> None:
        held = sink.seek(0, io.SEEK_END) if resuming else 0
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={held}-"} if held else {}) if resuming else {}
        with self._client.stream("GET", address, headers=headers) as response:
            self._unanswered = 0
            if held and response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                return
            response.raise_for_status()
            if response.status_code != httpx.codes.PARTIAL_CONTENT:
                sink.truncate(held := sink.seek(0))
            length = response.headers.get("Content-Length", "")
            for chunk in response.iter_bytes():
                sink.write(chunk)
                if sink.tell() > limit:
                    sink.truncate(0)
                    raise InputError(
                        Message("{0} is larger than the {1} MB that Athar downloads for it.", address, limit // 10**6)
                    )
                if resuming and length.isdecimal():
                    self._report.progress(
                        sink.tell() // 1000, (held + int(length)) // 1000, Message("Downloading, in kB")
                    )
                self._report.stop_if_cancelled()

    def get(self, address: str, limit: int) -> bytes:
        self._fetch(address, sink := io.BytesIO(), limit, resuming=False)
        return sink.getvalue()

    def resume(self, address: str, path: Path, limit: int) -> None:
        """Download what `path` still lacks."""
        with path.open("a+b") as sink:
            self._fetch(address, sink, limit, resuming=True)

    def _fetch(self, address: str, sink: BinaryIO, limit: int, *, resuming: bool) -> None:
        """Try again, after a pause, where the fault may pass."""
        cause, lasting = "its server has stopped answering", False
        for pause in (*PAUSES, None) if self._unanswered < _PATIENCE * (len(PAUSES) + 1) else ():
            asked = ""
            try:
                return self._attempt(address, sink, limit, resuming=resuming)
            except httpx.HTTPStatusError as error:
                status, asked = error.response.status_code, error.response.headers.get("Retry-After", "")
                cause = f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
                if lasting := status not in _PASSING:
                    break
            except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects, UnicodeError):
                cause, lasting = "it is not a web address that leads anywhere", True
                break
            except httpx.HTTPError as error:
                self._unanswered += 1
                cause = f"the connection failed ({error or type(error).__name__})"
            if pause is not None:
                self._wait(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else pause)
        raise (InputError if lasting else PassingError)(f"{address} could not be downloaded: {cause}.")
