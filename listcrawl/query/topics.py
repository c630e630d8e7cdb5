"""A query's `from`: whether a table is a list of such things, by its headings, its lead-in or its page's title."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from listcrawl.core.text.stems import phrase_key
from listcrawl.core.vocabulary.names import Name, headings_of, subjects_of, translations, vocabulary
from listcrawl.core.vocabulary.stop_words import STOP_WORDS
from listcrawl.query.matching import meanings
from listcrawl.query.patterns import holds, holds_exactly, is_plural, plurals

HEADINGS = "concat_ws(' > ', array_to_string(section, ' > '), parent)"
_LEAD_IN = "coalesce(right(lead_in, 60), '')"
"""Only the end of a lead-in announces the list."""
_NEAREST = "coalesce(section[-1], '')"
_KINDS_OF_WORK = ("album", "single", "film", "series", "book", "play", "game")
_TITLE = "coalesce(page_title, '')"
_LIST_TITLE = "^(?:lists? of|listas? d|listes? d|список|anexo:)"


def topic_test(topic: str, headings: str = HEADINGS) -> str:
    """The SQL for whether each word is in a table's headings, its lead-in or its page's title."""
    words = [topic] if _narrow(topic) else _telling_words(topic)
    is_alone = len(words) == 1
    each_word = " AND ".join(f"({_near(word, headings)} OR {_in_title(word, is_alone)})" for word in words)
    if len(topic.split()) > 1 and _senses(topic) and not _narrow(topic):
        return f"({each_word} OR {_near(topic, headings)} OR {_in_title(topic, is_alone=True)})"
    return f"({each_word})"


def near_test(topic: str) -> str:
    """The SQL for whether the table's own headings or lead-in have a part in the match. That outranks a title."""
    phrases = dict.fromkeys([*_telling_words(topic), topic])
    return "(" + " OR ".join(_near(phrase, HEADINGS) for phrase in phrases) + ")"


def subject_test(word: str) -> str:
    """The SQL for whether a table is a list of such things. The title "Heat (film)" says nothing of its sections.

    Nor is "Discography > Singles" a list of albums.
    """
    test = f"({_near(word, HEADINGS)} OR {_in_title(word, is_alone=True)})"
    names = meanings(word)
    if word == "song":
        return f"({test} OR {subject_test('track')})"
    if not any(name.key in _KINDS_OF_WORK for name in names):
        return test
    others = [vocabulary()[key] for key in _KINDS_OF_WORK if vocabulary()[key] not in names]
    is_other = holds(_NEAREST, [*_words_for(others), *(heading for name in others for heading in headings_of(name))])
    return f"({test} AND ({holds(_NEAREST, _words_for(names))} OR NOT {is_other}))"


def _telling_words(topic: str) -> list[str]:
    words = [word for word in topic.split() if any(map(str.isalnum, word))]
    stop_words = [word for word in words if any(word.lower() in stop for stop in STOP_WORDS.values())]
    return [word for word in words if word not in stop_words or _narrow(word)] or words


def _near(phrase: str, headings: str) -> str:
    senses = _senses(phrase)
    if not senses:
        words = _narrow(phrase) or [phrase]
        return f"({holds(headings, words)} OR {holds_exactly(_LEAD_IN, words)})"
    in_lead_in = holds_exactly(_LEAD_IN, _as_lists(phrase))
    # "Deaths" heads a list of them, and "Death" a part of someone's life.
    if all(name.concepts[0] == "year" for name in senses):
        return f"({holds_exactly(headings, [phrase, *_as_lists(phrase)])} OR {in_lead_in})"
    subjects = [heading for name in senses for heading in headings_of(name)]
    return f"({holds(headings, [phrase, *subjects, *_words_for(senses)])} OR {in_lead_in})"


def _in_title(phrase: str, is_alone: bool) -> str:
    """A name must be there as typed. A kind of thing must be what the page lists, as in "Deaths in 1990"."""
    if not _senses(phrase):
        return holds_exactly(_TITLE, [phrase])
    words = _as_lists(phrase)
    is_list = f"regexp_matches({_TITLE}, '(?i){_LIST_TITLE}')"
    at_an_end = f"{holds_exactly(_TITLE, words, at_an_end=True)} AND NOT contains({_TITLE}, '(')"
    about_them = f"({is_list} AND {holds_exactly(_TITLE, words)} OR {at_an_end})"
    return about_them if is_alone else f"({about_them} OR {holds_exactly(_TITLE, [phrase])})"


def _as_lists(phrase: str) -> list[str]:
    """The words that announce a list of such things: plurals, and words such as `filmography`."""
    senses = _senses(phrase)
    collective = [phrase] if is_plural(phrase) or subjects_of(phrase) else []
    subjects = [heading for name in senses for heading in headings_of(name) if "gra" in heading or "гра" in heading]
    return [*collective, *subjects, *(plural for word in _words_for(meanings(phrase)) for plural in plurals(word))]


def _senses(phrase: str) -> list[Name]:
    return [] if _narrow(phrase) else [*meanings(phrase), *subjects_of(phrase)]


def _narrow(phrase: str) -> list[str]:
    """The phrase's equals, if it is one of those in topics.txt."""
    return _narrow_topics().get(phrase_key(phrase), [])


@cache
def _narrow_topics() -> dict[str, list[str]]:
    lines = files(__package__).joinpath("topics.txt").read_text("utf-8").splitlines()
    groups = [line.split(", ") for line in lines if not line.startswith("#")]
    return {phrase_key(phrase): group for group in groups for phrase in group}


def _words_for(names: Iterable[Name]) -> list[str]:
    """Of the further languages only those in other scripts are taken, as they bring no false friends."""
    words: list[str] = []
    for name in names:
        further = (spellings.get(name.key, "") for spellings in translations().values())
        words += (*name.spellings, *name.synonyms, *(word for word in further if word[1:] and word >= "\u0400"))
    return list(dict.fromkeys(words))
