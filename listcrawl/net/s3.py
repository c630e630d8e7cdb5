"""Objects in S3 or a store like it. Credentials, region and endpoint come from AWS's usual variables and files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any, NamedTuple

import pyarrow as pa
from pyarrow import fs

from listcrawl.core.errors import ListcrawlError, UsageError

# Each read is a request of its own.
_REQUEST_BYTES = 4 << 20
# Three tries end within half a minute.
_CONNECT_SECONDS, _REQUEST_SECONDS = 5, 8
_CONDITION_FAILED = ("PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey")


class Tagged(NamedTuple):
    """An object with its ETag, and the seconds since it was written, by the store's own clock."""

    content: bytes
    etag: str
    age: float


class _Place(NamedTuple):
    region: str | None
    endpoint: str | None


def filesystem(url: str) -> Any:
    """The pyarrow file system of the address's bucket, in which its path is the address less `s3://`."""
    return _filesystem(_place_of(url))


def object_size(url: str) -> int | None:
    """None if the address is not that of an object."""
    with _reading(url) as (store, path):
        info = store.get_file_info(path)
    return int(info.size) if info.is_file else None


def list_objects(url: str) -> dict[str, int]:
    """The size of each object under the address, by its name from there on."""
    with _reading(url) as (store, path):
        found = store.get_file_info(fs.FileSelector(path, recursive=True))
    return {info.path[len(path) + 1 :]: info.size for info in found if info.is_file}


def read_object(url: str) -> Iterator[bytes]:
    with _reading(url) as (store, path), store.open_input_file(path) as file:
        while chunk := file.read(_REQUEST_BYTES):
            yield chunk


def put_if(url: str, content: bytes, etag: str | None = None) -> str | None:
    """Write the object if it has that ETag or, given none, does not exist. The new ETag, or None if it was refused."""
    reply = _call("put_object", url, Body=content, **({"IfMatch": etag} if etag else {"IfNoneMatch": "*"}))
    return str(reply["ETag"]) if reply else None


def delete_if(url: str, etag: str) -> None:
    _call("delete_object", url, IfMatch=etag)


def read_tagged(url: str) -> Tagged | None:
    """None if there is no such object."""
    if not (reply := _call("get_object", url)):
        return None
    now = parsedate_to_datetime(reply["ResponseMetadata"]["HTTPHeaders"]["date"])
    return Tagged(reply["Body"], reply["ETag"], (now - reply["LastModified"]).total_seconds())


def _call(operation: str, url: str, **arguments: Any) -> dict[str, Any] | None:
    """A request that pyarrow cannot make, as it has no conditions. None if the object is not as the request needs."""
    from botocore.exceptions import BotoCoreError, ClientError

    bucket, _, key = _path_of(url).partition("/")
    try:
        reply: dict[str, Any] = getattr(_client(_place_of(url)), operation)(Bucket=bucket, Key=key, **arguments)
        return {**reply, "Body": reply["Body"].read()} if "Body" in reply else reply
    except (BotoCoreError, ClientError) as error:
        if isinstance(error, ClientError) and error.response.get("Error", {}).get("Code") in _CONDITION_FAILED:
            return None
        raise ListcrawlError(f"cannot write {url}: {' '.join(str(error).split())}") from None


@contextmanager
def _reading(url: str) -> Iterator[tuple[Any, str]]:
    try:
        yield filesystem(url), _path_of(url)
    except FileNotFoundError:
        raise ListcrawlError(f"{url}: no such bucket, folder or object") from None
    except (OSError, pa.ArrowException) as error:
        raise ListcrawlError(f"cannot read {url}: {' '.join(str(error).split())}") from None


def _path_of(url: str) -> str:
    if not (path := url.removeprefix("s3://").strip("/")):
        raise UsageError(f"{url} names no bucket")
    return path


def _place_of(url: str) -> _Place:
    """On AWS itself, each bucket has a region of its own, which need not be the user's."""
    bucket = _path_of(url).partition("/")[0]
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    return _Place(region if endpoint else _region_of(bucket) or region, endpoint)


@lru_cache
def _region_of(bucket: str) -> str | None:
    # The request that follows meets the same fault, and names it.
    with suppress(OSError, pa.ArrowException):
        return str(fs.resolve_s3_region(bucket))
    return None


@lru_cache
def _filesystem(place: _Place) -> Any:
    return fs.S3FileSystem(
        region=place.region,
        endpoint_override=place.endpoint,
        connect_timeout=_CONNECT_SECONDS,
        request_timeout=_REQUEST_SECONDS,
        background_writes=False,
    )


@lru_cache
def _client(place: _Place) -> Any:
    from botocore.config import Config
    from botocore.session import Session

    config = Config(
        connect_timeout=_CONNECT_SECONDS,
        read_timeout=_REQUEST_SECONDS,
        retries={"mode": "standard"},
        # Not every store that is like S3 takes the checksums that botocore would add.
        request_checksum_calculation="when_required",
    )
    return Session().create_client("s3", region_name=place.region, endpoint_url=place.endpoint, config=config)
