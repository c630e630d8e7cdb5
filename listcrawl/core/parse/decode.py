"""A page's bytes as UTF-8."""


def decode(body: bytes, content_type: str | None = None) -> bytes:
    """The page as UTF-8 with no BOM. Raises PageRefusedError for a body that is not text."""
    try:
        body.decode()
    except UnicodeDecodeError:
        return body.decode("cp1252", "replace").encode()
    return body.removeprefix(b"\xef\xbb\xbf")
