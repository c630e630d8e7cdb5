"""Objects in S3 or a store like it. Credentials, region and endpoint come from AWS's usual variables and files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import pyarrow as pa
from pyarrow import fs

from listcrawl.core.errors import ListcrawlError, UsageError

# Each read is a request of its own.
_REQUEST_BYTES = 4 << 20


def object_size(url: str) -> int | None:
    """None if the address is not that of an object."""
    with _store(url) as (store, path):
        info = store.get_file_info(path)
    return int(info.size) if info.is_file else None


def list_objects(url: str) -> dict[str, int]:
    """The size of each object under the address, by its name from there on."""
    with _store(url) as (store, path):
        found = store.get_file_info(fs.FileSelector(path, recursive=True))
    return {info.path[len(path) + 1 :]: info.size for info in found if info.is_file}


def read_object(url: str) -> Iterator[bytes]:
    with _store(url) as (store, path), store.open_input_file(path) as file:
        while chunk := file.read(_REQUEST_BYTES):
            yield chunk


@contextmanager
def _store(url: str) -> Iterator[tuple[Any, str]]:
    if not (path := url.removeprefix("s3://").strip("/")):
        raise UsageError(f"{url} names no bucket")
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    try:
        yield _connect(region, endpoint, os.getpid()), path
    except FileNotFoundError:
        raise ListcrawlError(f"{url}: no such bucket, folder or object") from None
    except (OSError, pa.ArrowException) as error:
        raise ListcrawlError(f"cannot read {url}: {' '.join(str(error).split())}") from None


@lru_cache(maxsize=1)
def _connect(region: str | None, endpoint: str | None, _process: int) -> Any:
    """A forked process must not share its parent's connections. Three tries of 8 s end within half a minute."""
    return fs.S3FileSystem(region=region, endpoint_override=endpoint, connect_timeout=5, request_timeout=8)
