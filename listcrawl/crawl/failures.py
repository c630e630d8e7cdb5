"""Why a request gave no page, in a user's words."""

import re
from http.client import responses

from scrapy import exceptions
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError


class PassedOver(IgnoreRequest):
    """The page is not wanted, so nothing is lost: a repeat, another site's page, or the crawl is ending."""


class ForbiddenByRobots(IgnoreRequest):
    """robots.txt keeps us from the address, which is the exception's text."""


_CAUSES: dict[type[BaseException], str] = {
    exceptions.CannotResolveHostError: "the host's name does not resolve; check the address and the network",
    exceptions.DownloadConnectionRefusedError: "the connection was refused",
    exceptions.DownloadTimeoutError: "the request timed out (DOWNLOAD_TIMEOUT)",
    exceptions.ResponseDataLossError: "the reply was cut short",
    ForbiddenByRobots: "robots.txt forbids it",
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
    status = f"HTTP {response.status} {responses.get(response.status, '')}".rstrip()
    if 300 <= response.status < 400:
        return f"{status}, which leads to no http(s) address"
    if response.status == 403 and response.request and b"no contact" in (response.request.headers["User-Agent"] or b""):
        return f"{status} (some servers want a LISTCRAWL_CONTACT)"
    return status


def is_too_large(error: BaseException) -> bool:
    """Scrapy has no class for this: it cancels the download, or ignores the reply while unpacking it."""
    return isinstance(error, exceptions.DownloadCancelledError | IgnoreRequest) and bool(
        re.search(r"max size|MAXSIZE", str(error))
    )


def is_missing(error: BaseException) -> bool:
    return isinstance(error, HttpError) and error.response.status in (404, 410)
