"""What an address alone tells. `listcrawl.net.destinations` adds the parts that need DNS."""

import re
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

_WIKIMEDIA = re.compile(
    r"(?:^|\.)(?:wik(?:ipedia|imedia|tionary|ibooks|inews|iquote|isource|iversity|ivoyage|idata|ifunctions)"
    r"|mediawiki|wikimediafoundation)\.org$"
)
_CARRY_IPV4 = tuple(map(ip_network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))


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


def is_loopback(url: str) -> bool:
    """Whether the URL names this machine."""
    host = host_of(url) or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def origin_of(url: str) -> str:
    """The scheme, host and port, which is what one robots.txt covers."""
    return "{}://{}".format(*urlsplit(url)[:2]).lower()


def escape_final_semicolon(link: str) -> str:
    """A wiki's title may end in `;`, which `urljoin` and Twisted take for empty parameters, and drop."""
    return re.sub(r"^([^?#]*);(?=[?#]|$)", r"\1%3B", link)


def is_public_address(address: str) -> bool:
    """Whether an IP address is on the open internet: not loopback, private, link-local, shared or multicast."""
    ip = ip_address(address.partition("%")[0])
    if isinstance(ip, IPv6Address):
        if ip.is_site_local:
            return False
        carries_ipv4 = any(ip in network for network in _CARRY_IPV4)
        ip = ip_address(ip.packed[-4:]) if carries_ipv4 else ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast
