"""What a reply says of a failure: its cause in a user's words, and whether to come back."""

import html
import json
import re
from collections.abc import Container, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import responses

from listcrawl.core.excerpts import excerpt
from listcrawl.net.retries import Fault

PASSING_STATUSES = frozenset({408, 500, 502, 503, 504, 520, 521, 522, 523, 524})
DEFAULT_PAUSE = 5.0
SHORTEST_PAUSE = 1.0
CUT_SHORT = Fault("the reply was cut short", "cut")

_API_BUSY = re.compile(r"maxlag|ratelimited|cirrussearch-too-busy-error")
_API_BROKEN = re.compile(r"internal_api_error[\w\\]*|readonly|cirrussearch-backend-error")
_NOT_PROSE = re.compile(r"<(head|title|style|script)\b.*?(?:</\1\s*>|\Z)|<[^<>]*>", re.IGNORECASE | re.DOTALL)
_EXPLANATION_BYTES, _EXPLANATION_LENGTH = 16_384, 300


def describe_status(status: int, body: bytes = b"") -> str:
    """With a 403 comes the start of its text, in which a server says what it wants of a robot."""
    text = f"HTTP {status} {responses.get(status, '')}".rstrip()
    explanation = _prose(body) if status == 403 else ""
    return f'{text}: "{explanation}"' if explanation else text


def fault_in(
    status: int, fields: Mapping[str, str], api_body: bytes | None = None, passing: Container[int] = PASSING_STATUSES
) -> Fault | None:
    """The reply's fault, if it may pass. MediaWiki's API reports its own with status 200."""
    code, asks = _api_error(api_body) if api_body else "", fields.get("retry-after")
    if status == 429 or (status >= 400 and asks) or _API_BUSY.fullmatch(code):
        return Fault(code or describe_status(status), "refusal", pause_asked(asks))
    if status in passing or _API_BROKEN.fullmatch(code):
        return Fault(code or describe_status(status), "gateway" if status > 500 else "error")
    return None


def pause_asked(retry_after: str | None, now: datetime | None = None) -> float:
    """The seconds that a `Retry-After` header asks for, as a number or as a date."""
    text = (retry_after or "").strip()
    try:
        if text.replace(".", "", 1).isdecimal():
            return max(SHORTEST_PAUSE, float(text))
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return DEFAULT_PAUSE
    left = moment.replace(tzinfo=moment.tzinfo or UTC) - (now or datetime.now(UTC))
    return max(SHORTEST_PAUSE, left.total_seconds())


def _api_error(body: bytes) -> str:
    try:
        return str(json.loads(body)["error"]["code"])[:100]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""


def _prose(body: bytes) -> str:
    text = " ".join(html.unescape(_NOT_PROSE.sub(" ", body[:_EXPLANATION_BYTES].decode("utf-8", "replace"))).split())
    return excerpt("".join(filter(str.isprintable, text)), _EXPLANATION_LENGTH)
