"""Who we say we are: the robot's name, and how its operator can be reached."""

import os
import re
from urllib.parse import quote

from listcrawl.core.errors import UsageError
from listcrawl.core.version import __version__
from listcrawl.net.addresses import is_loopback, is_wikimedia

BOT_NAME = "listcrawl-bot"
ANONYMOUS_PAGES = 500
"""The most pages that one run takes from Wikimedia's sites with no contact."""

_DOMAIN = re.compile(r"(?:[\w.+-]@|https?://)((?:[\w-]+\.)+[^\W\d_][\w-]+)", re.IGNORECASE)
_RESERVED = re.compile(r"(?:^|\.)(?:example(?:\.\w{2,3}){0,2}|test|invalid|localhost|local)$", re.IGNORECASE)
# Wikimedia's policy also takes an account on a wiki, as in `wikipedia:de; User:Name`.
_WIKI_ACCOUNT = re.compile(r"\bwik\w+.*;\s*User:\S", re.IGNORECASE)


def contact_in_environment() -> str | None:
    return os.environ.get("LISTCRAWL_CONTACT", "").strip() or None


def user_agent(contact: str | None, library: str) -> str:
    """Wikimedia's form, `name/version (contact) library/version`. The contact is the operator's own."""
    # A header is one line of ASCII.
    contact = quote(" ".join((contact or "").split()), safe=" !#$%&'*+,/:;<=>?@[]", errors="replace")
    return f"{BOT_NAME}/{__version__} ({contact or 'no contact given'}) {library}"


def can_reach(contact: str | None) -> bool:
    """Whether it holds an e-mail address, a web page or a wiki account that could be somebody's."""
    domains = _DOMAIN.findall(contact or "")
    return any(not _RESERVED.search(domain) for domain in domains) or bool(_WIKI_ACCOUNT.search(contact or ""))


def check_contact(url: str, contact: str | None) -> None:
    """Raises UsageError where Wikimedia would be given a contact that reaches nobody."""
    if contact and is_wikimedia(url) and not can_reach(contact):
        raise UsageError(
            f"LISTCRAWL_CONTACT must be your own e-mail address or web page for Wikimedia's sites, not {contact!r}"
        )


def contact_advice(url: str, contact: str | None) -> str | None:
    """The warning, if any, for one who fetches many pages from this address."""
    if contact or is_loopback(url):
        return None
    advice = "set LISTCRAWL_CONTACT to your e-mail address or web page, so that a site's operator can reach you"
    limits = f". Without it, Wikimedia's sites get one request a second and {ANONYMOUS_PAGES} pages a run"
    return advice + limits if is_wikimedia(url) else advice
