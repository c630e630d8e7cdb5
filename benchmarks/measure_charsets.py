"""How often a short page in a legacy charset is decoded exactly, by listcrawl and by the detectors that are installed.

    python benchmarks/measure_charsets.py

The rows are MediaWiki's interface messages (Debian's `mediawiki` package) and the gold set's lines (../shared). The
weights in listcrawl/core/text/charsets.py were set on `--seed 0`, so the default is another draw.
"""

import argparse
import json
import random
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from listcrawl.core.find.charsets import charset_named
from listcrawl.core.find.decode import decode

LANGUAGES = {
    "cp1252": "pt es fr de it sv fi nl da ca is",
    "cp1250": "pl cs hu hr sk sl",
    "iso8859-2": "pl cs hu",
    "cp1251": "ru uk bg sr-ec be",
    **dict.fromkeys(("koi8-r", "cp866", "iso8859-5"), "ru"),
    **dict.fromkeys(("cp1253", "iso8859-7"), "el"),
    **dict.fromkeys(("shift_jis", "euc-jp"), "ja"),
    **{"koi8-u": "uk", "cp1254": "tr", "cp1255": "he", "cp1256": "ar fa", "iso8859-6": "ar", "cp1257": "lt lv et"},
    **{"cp874": "th", "gbk": "zh-hans", "big5": "zh-hant", "euc-kr": "ko"},
}
CANDIDATES = [charset_named(name) for name in LANGUAGES]
WRONG = ("utf-8", "iso-8859-1", "koi8-r", "shift_jis", "windows-1251", "iso-8859-2", "gb2312")
DETECTORS: dict[str, Callable[..., str]] = {
    "chardet": lambda module, text: module.detect(text, include_encodings=CANDIDATES, compat_names=False)["encoding"],
    "chardetng_py": lambda module, text: module.detect(text),
    "charset_normalizer": lambda module, text: module.from_bytes(text, cp_isolation=CANDIDATES).best().encoding,
    "cchardet": lambda module, text: module.detect(text)["encoding"],
}

Case = tuple[str, str]


def fits(text: str, charset: str) -> bool:
    return text.encode(charset, "replace").decode(charset) == text


def page(rows: list[str]) -> str:
    return "<html><body><ul>\n" + "".join(f"<li>{row}</li>\n" for row in rows) + "</ul></body></html>"


def message_pages(folder: Path, draw: random.Random) -> Iterator[Case]:
    for charset, languages in LANGUAGES.items():
        for language in languages.split():
            messages = json.loads((folder / f"{language}.json").read_bytes()).values()
            short = [text for text in messages if isinstance(text, str) and re.fullmatch(r"[^${\[<\n]{7,39}", text)]
            usable = [text for text in short if fits(text, charset)]
            for size in (3, 8, 30) * 8:
                dash = draw.choice("-–" if fits("–", charset) else "-")
                yield (
                    page([f"{draw.randrange(1950, 2020)} {dash} {text}" for text in draw.sample(usable, size)]),
                    charset,
                )


def gold_pages(folder: Path, half: int) -> Iterator[Case]:
    for path in sorted(folder.glob("*.jsonl")):
        for line in path.read_bytes().splitlines()[half::2]:
            if fits(text := page(json.loads(line)["lines"]), "cp1252"):
                yield text, "cp1252"


def ours(text: str, charset: str, declared: str) -> bool:
    return decode(text.encode(charset), f"text/html; charset={declared}").decode() == text


def theirs(name: str, text: str, charset: str) -> bool:
    """A detector is given the text without its tags, as ours is."""
    body, module = text.encode(charset), import_module(name)
    with suppress(AttributeError, TypeError, LookupError, UnicodeError):
        return body.decode(DETECTORS[name](module, re.sub(rb"<[^>]*>", b" ", body))) == text
    return False


def report(name: str, results: list[bool]) -> None:
    print(f"{name:<34}{sum(results) / len(results):.1%}  ({results.count(False)} of {len(results)} wrong)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--messages", type=Path, default=Path("/usr/share/mediawiki/languages/i18n"))
    parser.add_argument("--gold", type=Path, default=Path("../shared/gold"))
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    draw = random.Random(given.seed)
    drawn = (*message_pages(given.messages, draw), *gold_pages(given.gold, given.seed % 2))
    cases = [case for case in drawn if not case[0].isascii()]
    report("listcrawl, declared rightly", [ours(*case, case[1]) for case in cases])
    report("listcrawl, declared at random", [ours(*case, draw.choice(WRONG)) for case in cases])
    report("listcrawl, not declared", [ours(*case, "") for case in cases])
    for name in DETECTORS:
        with suppress(ImportError):
            report(f"{name} alone", [theirs(name, *case) for case in cases])


if __name__ == "__main__":
    main()
