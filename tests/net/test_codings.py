import gzip
import sys
import zlib
from random import Random

import brotli
import pytest

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.model import MAX_PAGE_BYTES
from listcrawl.net.codings import decode_body

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PAGE = b"<html>" + Random(0).randbytes(200_000).hex(" ").encode()
CODINGS = [
    ("gzip", lambda data: gzip.compress(data, 1)),
    ("gzip", lambda data: gzip.compress(data[:9], 1) + gzip.compress(data[9:], 1)),
    ("deflate", lambda data: zlib.compress(data, 1)),
    ("deflate", lambda data: zlib.compress(data, 1, -15)),
    ("br", lambda data: brotli.compress(data, quality=1)),
    ("zstd", zstd.compress),
]


@pytest.mark.parametrize(("coding", "pack"), CODINGS)
def test_a_stream_is_whole_cut_too_large_or_was_never_packed(coding, pack):
    fields, packed = {"content-encoding": coding}, pack(PAGE)
    start, cut = decode_body(packed[: len(packed) // 2], fields)

    assert decode_body(packed, fields) == decode_body(PAGE, fields) == (PAGE, False)
    assert cut and start and PAGE.startswith(start)
    assert len(decode_body(pack(bytes(MAX_PAGE_BYTES + 99)), fields).data) == MAX_PAGE_BYTES + 1


def test_a_comment_may_follow_gzip_but_its_checksum_must_hold():
    fields, packed = {"content-encoding": "gzip"}, gzip.compress(b"<html></html>")

    assert decode_body(packed + b"<!-- cached -->", fields) == (b"<html></html>", False)
    with pytest.raises(PageRefusedError, match="not valid gzip"):
        decode_body(packed[:-8] + bytes(4) + packed[-4:], fields)


def test_chunks_are_cut_wherever_they_end_before_the_last():
    fields, chunks = {"transfer-encoding": "chunked"}, b"3\r\n<p>\r\n10\r\n0123456789abcdef\r\n0\r\n\r\n"
    bodies = [decode_body(chunks[:end], fields) for end in range(3, len(chunks) + 1)]

    assert [body.cut for body in bodies] == [True] * (len(bodies) - 5) + [False] * 5
    assert all(b"<p>0123456789abcdef".startswith(body.data) for body in bodies)
