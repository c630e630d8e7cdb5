"""Which addresses may be fetched, and under what name. `listcrawl.net.hosts` adds the parts that need DNS."""

import re
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import quote, urlsplit

from listcrawl.core.version import __version__

BOT_NAME = "listcrawl-bot"
_WIKIMEDIA = re.compile(
    r"(?:^|\.)(?:wik(?:ipedia|imedia|tionary|ibooks|inews|iquote|isource|iversity|ivoyage|idata|ifunctions)"
    r"|mediawiki|wikimediafoundation)\.org$"
)
_CARRY_IPV4 = tuple(map(ip_network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))


def user_agent(contact: str | None, library: str) -> str:
    """Wikimedia's form, `name/version (contact) library/version`. The contact is the operator's own."""
    # A header is one line of ASCII.
    contact = quote(" ".join((contact or "").split()), safe=" !#$%&'*+,/:;<=>?@[]", errors="replace")
    return f"{BOT_NAME}/{__version__} ({contact or 'no contact given'}) {library}"


def host_of(url: str) -> str | None:
    """The host of a well-formed http(s) URL, in lower case; None for anything else."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.port != 0
    except ValueError:
        return None
    return ((parts.hostname or "").rstrip(".") or None) if usable else None


def is_wikimedia(url: str) -> bool:
    """Whether the URL is on one of the sites that Wikimedia's robot policy covers."""
    return bool(_WIKIMEDIA.search(host_of(url) or ""))


def is_public_address(address: str) -> bool:
    """Whether an IP address is on the open internet: not loopback, private, link-local, shared or multicast."""
    ip = ip_address(address.partition("%")[0])
    if isinstance(ip, IPv6Address):
        if ip.is_site_local:
            return False
        carries_ipv4 = any(ip in network for network in _CARRY_IPV4)
        ip = ip_address(ip.packed[-4:]) if carries_ipv4 else ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast
