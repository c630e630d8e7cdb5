"""Dates and durations as each language writes them."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from listcrawl.core.values import locales
from listcrawl.core.values.amounts import ascii_digits

MONTH_SPELLINGS = {
    "en": "january february march april may june july august september october november december",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "de": "januar februar märz april mai juni juli august september oktober november dezember",
    "ru": "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
}
_FURTHER_SPELLINGS = (
    "jan janv jänner ene январь янв",
    "feb fev fév févr fevrier февраль фев февр",
    "mar mär mrz март мар",
    "apr abr avr апрель апр",
    "май",
    "jun июнь июн",
    "jul juil juill июль июл",
    "aug ago aout август авг",
    "sep sept set setiembre сентябрь сен сент",
    "oct out okt октябрь окт",
    "nov ноябрь ноя нояб",
    "dec dez dic déc decembre декабрь дек",
)
MONTHS = {
    **{name: number for names in MONTH_SPELLINGS.values() for number, name in enumerate(names.split(), 1)},
    **{name: number for number, names in enumerate(_FURTHER_SPELLINGS, 1) for name in names.split()},
}

_WEEKDAYS = """
    monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun
    segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo lunes martes miércoles jueves viernes
    lundi mardi mercredi jeudi vendredi samedi dimanche montag dienstag mittwoch donnerstag freitag samstag sonntag
    понедельник вторник среда четверг пятница суббота воскресенье lunedì martedì mercoledì giovedì venerdì sabato
    domenica maandag dinsdag woensdag donderdag vrijdag zaterdag zondag
"""
WEEKDAYS = frozenset(_WEEKDAYS.split())
WEEKDAY = rf"(?:{'|'.join(sorted(WEEKDAYS))})\.?,? (?:(?:the|den|le|dia) )?"
"""The pattern of a weekday before its date, in lower case."""

_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|er|\.?[º°]|-?го|-?е|\.)?"
_MONTH = r"(?P<month>[^\s\d.,/-]{3,14})\.?"
_YEAR = r"(?P<year>[1-9][0-9]{2,3})(?: ?[грr]\.?| года?| ро?ку|\.)?"
_PLAIN_DATES = (
    rf"{_DAY}(?: de | of |[ /-]|(?<=\.)){_MONTH}(?: del? |, |[ /-]){_YEAR}",
    rf"{_MONTH} {_DAY}(?:, ?| ){_YEAR}",
    r"(?P<year>[1-9][0-9]{3}) ?[-/.年년] ?(?P<month>[0-9]{1,2}) ?[-/.月월] ?(?P<day>[0-9]{1,2}) ?[日일.]?",
    rf"(?P<year>[1-9][0-9]{{3}})\. {_MONTH} (?P<day>[0-9]{{1,2}})\.?",
)
_HAS_YEAR = re.compile(r"\d\d\d")
_WEEKDAY = re.compile(rf"^{WEEKDAY}| ?[(（][月火水木金土日월화수목금토일][)）]$")
_NUMERIC_DATE = r"([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([1-9][0-9]{3})(?: ?г\.?)?"
# Years of the Buddhist, Persian and Hijri calendars, and of the Republic of China, in the languages that use them.
_OTHER_YEARS = {"th": range(2200, 2700), "fa": range(1500), "ar": range(1500), "zh": range(200)}

_CLOCK = r"(?:([0-9]{1,4}):(?=[0-5][0-9]:))?([0-9]{1,4})[:'′’]([0-5][0-9])(?:[.,]([0-9]{1,3}))?(?:[\"″”]|''| ?min\.?)?"
_AND = r"\.?(?:,| and| e| y| et| und| и)? ?"
_UNITS = (
    rf"(?:([0-9]{{1,5}}) ?(?:h|hrs?|hours?|horas?|heures?|std|stunden?|ч|час|часа|часов){_AND})?"
    rf"(?:([0-9]{{1,6}}) ?(?:mins?|mn|minut[eo]s?|minuten|мин|минут[аы]?|(?(1)m|m(?= ?[0-9]))){_AND})?"
    # A bare `s` needs minutes or a space before it, or `1990s` would be half an hour.
    r"(?:([0-9]{1,6})(?: ?(?:secs?|seg|sek|seconds?|segundos?|secondes?|sekunden?|сек|секунд[аы]?)"
    r"| [sс]|(?(2)s|(?!)))\.?)?"
)


def read_dates(cells: Sequence[str], language: str | None) -> list[date] | None:
    """The cells as whole dates, or None if one is no such date or could be two, like `03/04/2005` in English."""
    if not cells or len(cells[0]) < len("1/1/2000") or not _HAS_YEAR.search(cells[0]):
        return None
    if not (read_date(cells[0], True, language) or re.fullmatch(_NUMERIC_DATE, ascii_digits(cells[0].lower()))):
        return None
    by_day = _read_all(cells, language, day_first=True)
    is_numeric = any(re.fullmatch(_NUMERIC_DATE, ascii_digits(cell)) for cell in (cells if by_day else cells[:50]))
    by_month = _read_all(cells, language, day_first=False) if is_numeric else None
    if not by_day or not by_month or by_day == by_month:
        return by_day or by_month
    return {True: by_day, False: by_month, None: None}[locales.is_day_first(language)]


def _read_all(cells: Sequence[str], language: str | None, day_first: bool) -> list[date] | None:
    dates = []
    for cell in cells:
        day = read_date(cell, day_first, language)
        if not day or day.year in _OTHER_YEARS.get((language or "")[:2], ()):
            return None
        dates.append(day)
    return dates


def read_date(cell: str, day_first: bool = True, language: str | None = None) -> date | None:
    text = _WEEKDAY.sub("", ascii_digits(cell.lower()))
    if numeric := re.fullmatch(_NUMERIC_DATE, text):
        day, month = numeric.group(1, 3) if day_first else numeric.group(3, 1)
        return _date(numeric[4], month, day, language)
    match = next(filter(None, (re.fullmatch(pattern, text) for pattern in _PLAIN_DATES)), None)
    return _date(match["year"], match["month"], match["day"], language) if match else None


def _date(year: str, month: str, day: str, language: str | None) -> date | None:
    try:
        number = int(month) if month.isdecimal() else MONTHS.get(month) or locales.months(language)[month]
        return date(int(year), number, int(day))
    except (KeyError, ValueError):
        return None


def read_durations(cells: Sequence[str], language: str | None = None) -> list[timedelta] | None:
    """The cells as lengths of time. `3:55` is minutes and seconds."""
    durations = []
    for cell in cells:
        if (duration := _read_duration(ascii_digits(cell.lower()))) is None:
            return None
        durations.append(duration)
    return durations


def _read_duration(text: str) -> timedelta | None:
    match = re.fullmatch(_CLOCK, text) or re.fullmatch(_UNITS, text)
    if not match or not text:
        return None
    hours, minutes, seconds, *fraction = match.groups("0")
    milliseconds = int(fraction[0].ljust(3, "0")) if fraction else 0
    return timedelta(hours=int(hours), minutes=int(minutes), seconds=int(seconds), milliseconds=milliseconds)
