"""Where a redirect or a link may lead. These functions ask DNS, so they block."""

import socket

from listcrawl.net.addresses import host_of, is_public_address

TO_PRIVATE = "it leads from a public host to a private address"


def addresses_of(host: str) -> list[str]:
    """The host's IP addresses, in whatever notation it is written; none if it does not resolve."""
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        return []


def is_private_host(host: str) -> bool:
    """Whether any of the host's addresses is off the open internet."""
    return not all(map(is_public_address, addresses_of(host)))


def is_wholly_private_host(host: str) -> bool:
    """Whether the host resolves, and only to addresses off the open internet."""
    addresses = addresses_of(host)
    return bool(addresses) and not any(map(is_public_address, addresses))


def why_not_follow(origin: str, target: str) -> str | None:
    """The reason why a redirect or link from the URL `origin` must not lead to `target`, or None if it may."""
    host, origin_host = host_of(target), host_of(origin)
    if host is None:
        return "it is not an http(s) address"
    if host != origin_host and is_private_host(host) and not (origin_host and is_wholly_private_host(origin_host)):
        return TO_PRIVATE
    return None
