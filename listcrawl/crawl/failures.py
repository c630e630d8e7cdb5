"""Why a request gave no page, in a user's words."""

import re

from scrapy import exceptions
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from listcrawl.net.replies import CUT_SHORT, describe_status
from listcrawl.net.robots import FORBIDDEN


class PassedOver(IgnoreRequest):
    """The page is not wanted, so nothing is lost: a repeat, another site's page, or the crawl is ending."""


class ForbiddenByRobots(IgnoreRequest):
    """robots.txt keeps us from the address, which is the exception's text."""


class TooLarge(IgnoreRequest):
    """The page unpacks to more than the limit."""


_CAUSES: dict[type[BaseException], str] = {
    exceptions.CannotResolveHostError: "the host's name does not resolve; check the address and the network",
    exceptions.DownloadConnectionRefusedError: "the connection was refused",
    exceptions.ResponseDataLossError: CUT_SHORT.cause,
    ForbiddenByRobots: FORBIDDEN,
}
_TLS_FAULT = re.compile(r"certificate|service_identity|VerificationError|SSL", re.IGNORECASE)


def cause_of(error: BaseException) -> str:
    if isinstance(error, HttpError):
        return status_of(error.response)
    if known := _CAUSES.get(type(error)):
        return known
    if isinstance(error, exceptions.DownloadFailedError):
        return (
            "TLS failed, or the certificate is not trusted" if _TLS_FAULT.search(str(error)) else "the connection broke"
        )
    return " ".join(str(error).split()).rstrip(".") or type(error).__name__


def status_of(response: Response) -> str:
    status = describe_status(response.status, response.body)
    if 300 <= response.status < 400:
        return f"{status}, which leads to no http(s) address"
    if response.status == 403 and response.request and b"no contact" in (response.request.headers["User-Agent"] or b""):
        return f"{status} (some servers want a LISTCRAWL_CONTACT)"
    return status


def is_too_large(error: BaseException) -> bool:
    """Scrapy has no class for a download that it cancels for its size."""
    cancelled = isinstance(error, exceptions.DownloadCancelledError) and "max size" in str(error)
    return cancelled or isinstance(error, TooLarge)


def is_missing(error: BaseException) -> bool:
    return isinstance(error, HttpError) and error.response.status in (404, 410)
