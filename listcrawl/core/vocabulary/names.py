"""The vocabulary of column names in six languages. It is plain data: using it loads neither numpy nor the model."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from listcrawl.core.text.stems import phrase_key

LANGUAGES = ("en", "pt", "es", "fr", "de", "ru")
DATA = Path(__file__).parent
GENERIC_NAMES = {
    "person": "name",
    "organization": "organization",
    "place": "place",
    "work": "title",
    "event": "event",
    "term": "name",
    "role": "role",
    "category": "type",
    "description": "description",
    "year": "year",
    "date": "date",
    "period": "period",
    "time": "time",
    "rank": "rank",
    "number": "number",
    "money": "amount",
    "percent": "percentage",
    "code": "code",
}
"""Each concept, and the key of the name that fits any column of it."""
CONCEPTS = tuple(GENERIC_NAMES)
# English has one word for an actor's part and for a function; Portuguese has `papel` and `função`.
_ENGLISH = {"part": "role"}
_PERSONS_NAME = {
    "ru": "имя",
    "uk": "ім'я",
    "pl": "imię i nazwisko",
    "cs": "jméno",
    "zh": "姓名",
    "zh-hant": "姓名",
    "ja": "氏名",
}


class Name(NamedTuple):
    """One name. `spellings` follows LANGUAGES, and `synonyms` are other words for it in any of them."""

    key: str
    concepts: tuple[str, ...]
    spellings: tuple[str, ...]
    synonyms: tuple[str, ...]

    def spelled(self, language: str, concept: str | None = None) -> str:
        """The name in the language, or in English if the vocabulary does not have it there."""
        if self.key == "name" and concept == "person" and language in _PERSONS_NAME:
            return _PERSONS_NAME[language]
        if language in LANGUAGES:
            return self.spellings[LANGUAGES.index(language)]
        return translations().get(language, {}).get(self.key, self.spellings[0])


@cache
def vocabulary() -> dict[str, Name]:
    """Every name, by its key."""
    lines = (DATA / "names.txt").read_text(encoding="utf-8").splitlines()
    return {name.key: name for name in (_parse(line) for line in lines if not line.startswith("#"))}


@cache
def name_positions() -> dict[str, int]:
    """Where each name is among the network's outputs."""
    return {key: position for position, key in enumerate(vocabulary())}


@cache
def translations() -> dict[str, dict[str, str]]:
    """The commonest names in further languages: for each language, each key's spelling."""
    lines = (DATA / "translations.txt").read_text(encoding="utf-8").splitlines()
    (_, *languages), *rows = (line.split(" | ") for line in lines if not line.startswith("#"))
    return {language: {row[0]: row[k] for row in rows} for k, language in enumerate(languages, 1)}


def _parse(line: str) -> Name:
    key, concepts, *spellings, synonyms = (field.strip() for field in line.split("|"))
    others = tuple(synonyms.split(", ")) if synonyms else ()
    return Name(key, tuple(concepts.split()), (_ENGLISH.get(key, key), *spellings), others)


@cache
def _by_phrase() -> dict[str, list[Name]]:
    found: dict[str, list[Name]] = {}
    for name in vocabulary().values():
        for key in dict.fromkeys(map(phrase_key, dict.fromkeys((*name.spellings, *name.synonyms)))):
            found.setdefault(key, []).append(name)
    return found


@cache
def _by_translation() -> dict[str, list[Name]]:
    found: dict[str, dict[Name, None]] = {}
    for spellings in translations().values():
        for key, spelling in spellings.items():
            found.setdefault(phrase_key(spelling), {})[vocabulary()[key]] = None
    for spelling in _PERSONS_NAME.values():
        found[phrase_key(spelling)] = {vocabulary()["name"]: None}
    return {key: list(names) for key, names in found.items()}


def names_in_any_language(name: str) -> list[Name]:
    """What a column's name may stand for. Prose is not read so, since more languages bring more false friends."""
    return names_for(name) or _by_translation().get(phrase_key(name), [])


def names_for(label: str) -> list[Name]:
    """The names that a header, a prefix or a heading may stand for, in any of the six languages."""
    return _by_phrase().get(phrase_key(label), [])


def subjects_of(word: str) -> list[Name]:
    """What a section with this word in its heading lists: films under `Filmografia`."""
    return _phrases("subjects.txt").get(phrase_key(word), [])


def introduced_by(words: str) -> list[Name]:
    """The names that a field may have after joining words such as `directed by` or `como`."""
    return _phrases("joiners.txt").get(phrase_key(words), [])


@cache
def _phrases(file: str) -> dict[str, list[Name]]:
    found = {}
    for line in (DATA / file).read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            keys, phrases = (field.split(", ") for field in line.split(" | "))
            found.update({phrase_key(phrase): [vocabulary()[key] for key in keys] for phrase in phrases})
    return found


def headings_of(name: Name) -> list[str]:
    """The reverse of `subjects_of`, as phrase keys: `filmography` and its like for `film`."""
    return [key for key, names in _phrases("subjects.txt").items() if name in names]
