"""A long text as a message or a report shows it."""


def excerpt(text: str, length: int = 120, ellipsis: str = "...") -> str:
    return text if len(text) <= length else f"{text[:length]}{ellipsis}"
