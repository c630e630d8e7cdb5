"""Chooses among the legacy charsets. A declaration is evidence, which the text itself can outweigh."""

import codecs
import re
from collections.abc import Sequence
from contextlib import suppress

_MULTI_BYTE = ("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949")
_GUESSED = (
    *("cp1252", "cp1250", "iso8859-2", "cp1251", "koi8-r", "koi8-u", "cp866", "iso8859-5", "cp1253", "iso8859-7"),
    *("cp1254", "cp1255", "cp1256", "iso8859-6", "cp1257", "cp874", *_MULTI_BYTE),
)
_ONLY_IF_DECLARED = (
    *(f"iso8859-{part}" for part in (3, 4, 8, 10, 13, 14, 15, 16)),
    *("cp1258", "cp437", "cp850", "cp852", "cp855", "mac-roman", "mac-cyrillic", "utf-8"),
)
# As browsers do, a charset stands for its Windows superset.
_ALIASES = {
    **dict.fromkeys(("ascii", "iso8859-1"), "cp1252"),
    **dict.fromkeys(("shift_jis", "sjis", "windows-31j"), "cp932"),
    **dict.fromkeys(("gb2312", "gbk", "gb_2312-80"), "gb18030"),
    **dict.fromkeys(("big5", "cp950"), "big5hkscs"),
    **dict.fromkeys(("euc_kr", "ks_c_5601-1987", "windows-949"), "cp949"),
    **dict.fromkeys(("tis-620", "iso8859-11", "windows-874"), "cp874"),
    **{"euc_jp": "euc_jis_2004", "iso8859-9": "cp1254", "iso-8859-8-i": "iso8859-8", "koi8": "koi8-r"},
}
_DEFAULT = "cp1252"

# How many times better another charset must fit the text to win. benchmarks/measure_charsets.py shows the effect.
_DECLARED_WEIGHT = 1.5
_DEFAULT_WEIGHT = 1.35
_KANA_WEIGHT = 4.0
_ODD_WEIGHT = 10.0
_UNRANKED_FIT = 0.3

# Greek, Cyrillic, Hebrew, Arabic and Thai: scripts whose words are several letters long, none of them Latin.
_ALPHABETS = "\u0386-\u04ff\u05b0-\u05f2\u0621-\u06d3\u0e01-\u0e5b"
_ALPHABET_LETTER = re.compile(f"[{_ALPHABETS}]")
_ALPHABET_WORD = re.compile(f"[{_ALPHABETS}]{{2}}")
_ODD = re.compile(
    f"[a-zA-Z][{_ALPHABETS}]|[{_ALPHABETS}][a-zA-Z]"  # two scripts in a word
    "|[\u0430-\u045f][\u0400-\u042f]|[\u03ac-\u03ce][\u0386-\u03ab]|[à-öø-ÿ][À-ÖØ-Þ]"  # a capital after a small letter
    "|(?<![^\0-\x7f])[\u3400-\ud7a3][a-z]|[a-z][\u3400-\ud7a3](?![^\0-\x7f])"  # a lone ideograph in a word
    "|[À-ÿ]{4}"  # nothing but accents
    "|(?<=[^\\W\\d])[¡-©¬¯±-³µ¶¸¹¼-¿×÷](?=[^\\W\\d])"  # a sign inside a word
    "|[\u2500-\u259f\ue000-\uf8ff\uff61-\uff9f]"  # box drawing, private use and half-width kana
)
_KANA = re.compile("[\u3041-\u30fc]")
_LETTER = re.compile(r"[^\W\0-\x7f]")
_UNUSED = re.compile("[\x80-\x9f\ufffd]")

_NON_ASCII = re.compile(rb"[\x80-\xff]")
_PIECE_END = re.compile(rb"[<>\r\n]")
_CONTEXT_BYTES = 60
_SAMPLE_BYTES = 8192
_TYPOGRAPHY = re.compile(rb"(?<![\x80-\xff])[\x80\x85\x91-\x97\x99\xa0\xa7\xa9\xab\xae\xb0\xb7\xbb](?![\x80-\xff])")


def charset_named(label: str) -> str | None:
    """Python's name for a charset that pages are written in; None for any other label."""
    name = label.strip().lower().removeprefix("x-")
    with suppress(LookupError, ValueError):
        name = name if name in _ALIASES else codecs.lookup(name).name
    name = _ALIASES.get(name, name)
    return name if name in _GUESSED or name in _ONLY_IF_DECLARED else None


def choose_charset(body: bytes, declared: Sequence[str]) -> str:
    """The charset of a body that is not UTF-8, given what is declared for it, most trusted first."""
    declared = [name for name in declared if name != "utf-8"]
    sample = _sample(body, declared)
    readings = {name: sample.decode(name, "replace") for name in (*declared, *_GUESSED)}
    if _TYPOGRAPHY.sub(b"", sample).isascii() and not any(_LETTER.search(readings[name]) for name in declared):
        return _DEFAULT
    fits, kinds = _fits(sample, tuple(readings)), len(set(_NON_ASCII.findall(sample)))
    fits |= {name: max(fits[name], _UNRANKED_FIT) for name in declared}
    best = max(readings, key=lambda name: fits[name] * _weight(name, declared, kinds) * _plausibility(readings[name]))
    # KOI8-U is KOI8-R with Ukrainian letters in place of some box corners, and often goes by its name.
    return "koi8-u" if best == "koi8-r" else best


def _fits(sample: bytes, names: Sequence[str]) -> dict[str, float]:
    """How well each charset fits some language, as a share of the best fit."""
    import chardet

    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=names, compat_names=False)
    found = {charset_named(guess["encoding"] or ""): guess["confidence"] for guess in reversed(guesses)}
    best = max(found.values(), default=0) or 1
    # The detector leaves out a charset for one bad byte, or for too few characters. That is not a verdict.
    return {name: found[name] / best if name in found else _UNRANKED_FIT for name in names}


def _weight(name: str, declared: Sequence[str], kinds: int) -> float:
    """The fewer kinds of bytes the text has to show, the more a declaration counts."""
    if name in declared:
        return _DECLARED_WEIGHT * (1 + 2 / max(kinds, 1) ** 2)
    return _DEFAULT_WEIGHT if name == _DEFAULT else 1.0


def _plausibility(text: str) -> float:
    """Near 1 for writing, and near 0 for what a wrong charset makes of it. On short pages this decides."""
    letters = len(text) - len(text.encode("ascii", "ignore"))
    oddity = (len(_ODD.findall(text)) + 2 * len(_UNUSED.findall(text))) / max(letters, 1)
    if _ALPHABET_LETTER.search(text) and not _ALPHABET_WORD.search(text):
        oddity += 0.3
    return (_KANA_WEIGHT if 4 * len(_KANA.findall(text)) > letters > 2 else 1.0) / (1 + _ODD_WEIGHT * oddity)


def _sample(body: bytes, declared: Sequence[str]) -> bytes:
    """The stretches of text around the bytes over 127. Markup would drown them, and make every page look English."""
    pieces: dict[bytes, None] = {}
    end = size = 0
    while size < _SAMPLE_BYTES and (found := _NON_ASCII.search(body, end)):
        before = _PIECE_END.split(body[max(found.start() - _CONTEXT_BYTES, end) : found.start()])[-1]
        stop = _PIECE_END.search(body, found.start(), found.start() + _SAMPLE_BYTES)
        end = stop.start() if stop else _whole_characters(body, found.start() + _SAMPLE_BYTES)
        pieces[piece := before + body[found.start() : end]] = None
        size += len(piece)
    return b"\n".join(_without_strays(list(pieces), (*declared, *_MULTI_BYTE, _DEFAULT))) + b"\n"


def _whole_characters(body: bytes, end: int) -> int:
    """A space is never the second byte of a character."""
    space = body.find(b" ", end, end + _SAMPLE_BYTES)
    return space if space >= 0 else min(end, len(body))


def _without_strays(pieces: list[bytes], names: Sequence[str]) -> list[bytes]:
    """One corrupt character must not rule out the charset of a whole page."""
    for name in names:
        sound = [piece for piece in pieces if not _UNUSED.search(piece.decode(name, "replace"))]
        if len(sound) < len(pieces) and sum(map(len, sound)) >= 0.9 * sum(map(len, pieces)):
            return sound
    return pieces
