"""A host's robots.txt, as RFC 9309 reads it."""

import logging

from protego import Protego

from listcrawl.net.pacing import Pacer
from listcrawl.net.replies import describe_status
from listcrawl.net.retries import WORTH_A_WARNING, FetchError

logger = logging.getLogger(__name__)

FORBIDDEN = "robots.txt forbids it"
_MOST_BYTES = 512 * 1024


def read_rules(url: str, status: int, body: bytes, agent: str, pacer: Pacer) -> Protego:
    """The rules in the reply, whose Crawl-delay the pacer keeps from now on. Raises FetchError for a server's error."""
    if status >= 500 or status == 429:
        raise FetchError(describe_status(status))
    rules = Protego.parse(body[:_MOST_BYTES].decode("utf-8-sig", "replace") if status < 300 else "")
    if delay := rules.crawl_delay(agent):
        pacer.slow_to(delay)
        level = logging.WARNING if delay >= WORTH_A_WARNING else logging.INFO
        logger.log(level, "%s asks for %.0f s between requests", url, delay)
    return rules
