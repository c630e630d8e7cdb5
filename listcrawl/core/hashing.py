"""The hash behind every stored id. Datasets depend on it, so it never changes."""

from hashlib import blake2b


def digest(*parts: str) -> str:
    """24 hex digits: enough that billions of tables do not collide."""
    return blake2b("\x1f".join(parts).encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()


def digest_bytes(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()
