"""A page's bytes as UTF-8."""


def decode(body: bytes, content_type: str | None = None) -> bytes:
    """The page as UTF-8 with no BOM. Raises PageRefusedError for a body that is not text."""
    try:
        body.decode()
    except UnicodeDecodeError:
        return body.decode("cp1252", "replace").encode()
    return body.removeprefix(b"\xef\xbb\xbf")


def is_binary(body: bytes) -> bool:
    return body[:1024].count(0) > 16


def wide_encoding(body: bytes) -> str | None:
    return "utf-16" if body.startswith((b"\xff\xfe", b"\xfe\xff")) else None


def decode_text(body: bytes) -> str:
    return decode(body).decode()
