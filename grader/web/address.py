"""Where the server listens, and the names under which it may be reached."""

import ipaddress
import socket
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from grader.support.errors import UserError


@dataclass(frozen=True)
class Address:
    """`url` is what students type, where a proxy or another name stands in front."""

    host: str = "127.0.0.1"
    port: int = 8000
    url: str | None = None

    def __post_init__(self) -> None:
        if self.url is None:
            return
        try:
            parts = urlsplit(self.url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or any(sign in self.url for sign in "?#@; "):
            raise UserError(f"`{self.url}` is not an address such as https://quiz.example.edu/hw3.")

    @property
    def is_loopback(self) -> bool:
        number = _as_number(self.host)
        return number.is_loopback if number else self.host == "localhost"

    @property
    def is_secure(self) -> bool:
        return self.base.lower().startswith("https:")

    @cached_property
    def base(self) -> str:
        if self.url:
            return self.url.rstrip("/")
        number = _as_number(self.host)
        name = socket.gethostname() if number and number.is_unspecified else self.host
        return f"http://{f'[{name}]' if ':' in name else name}:{self.port}"

    @property
    def prefix(self) -> str:
        return urlsplit(self.base).path

    def answers_to(self, host_header: str) -> bool:
        """Another site can point its own name at this machine, but cannot pose as a number."""
        try:
            name = urlsplit(f"//{host_header}").hostname or ""
        except ValueError:
            return False
        return name in ("localhost", urlsplit(self.base).hostname) or _as_number(name) is not None


def _as_number(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
