"""Counts in messages."""


def counted(number: int, noun: str) -> str:
    """`1 row`, `2,500 rows`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
