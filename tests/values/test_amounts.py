from decimal import Decimal
from random import Random

import pytest
from babel import dates, numbers, units

from listcrawl import read_lists
from listcrawl.core.values.types import convert_cells, infer_type, unit_of

LOCALES = ("en", "en_IN", "pt", "pt_PT", "es", "es_MX", "fr", "de", "de_CH", "ru", "pl", "sv", "tr", "ja", "ko", "hi")


def typed(cells, language="en"):
    kind = infer_type(cells, language)
    return convert_cells(cells, kind, language), unit_of(cells, kind, language)


@pytest.mark.parametrize(
    ("language", "cells", "values", "unit"),
    [
        ("en", "-$4.20 ¦ $86 ¦ ($3)", "-4.20 86 -3", "$"),
        ("en", "US$ 2.7 billion ¦ $5M USD", "2700000000 5000000", "USD"),
        ("es", "2 billones ¦ 3 mil", "2000000000000 3000", None),
        ("pt", "2,7 milhões de reais ¦ R$ 1.200", "2700000 1200", "BRL"),
        ("de", "12,- € ¦ 3,50 EUR", "12 3.5", "EUR"),
        ("ja", "3万円 ¦ ７８０円", "30000 780", "JPY"),
        ("ja", "1998年 ¦ 2004年", "1998 2004", None),
        ("pl", "12 kilometrów ¦ 1,5 km", "12 1.5", "km"),
        ("en", "+5% ¦ 0.5 percent", "5 0.5", "%"),
        ("en", "1/2 cup ¦ 1 3/4 cups ¦ 2¼ cups", "0.5 1.75 2.25", "cup"),
        ("en", "10³ ¦ 10⁻² ¦ 1.5 × 10⁶", "1000 0.01 1500000", None),
        ("ar", "١٬٣٥٠٫٥ ¦ ٩٥", "1350.5 95", None),
    ],
)
def test_a_column_with_one_unit_is_numeric(language, cells, values, unit):
    assert typed(cells.split(" ¦ "), language) == (list(map(Decimal, values.split())), unit)


TEXTS = (
    "5 km ¦ 3 mi; $5 ¦ US$5; 12 kg ¦ 12; < 100; c. 1500; 600 BC; 500+; 3/4; 1/3 cup; 38²; 10² ¦ 57 ¦ 61; 5m; 4K; 3 pm;"
    " 12 March; 2 Unlimited; –1920 ¦ 1901; 4.20-; $10–20; 5 ft 3 in; (25); - 5 ¦ - 7; 1°; A4; No. 5; –78 kg; CAD 101"
)


@pytest.mark.parametrize("cells", TEXTS.split("; "))
def test_what_a_number_would_not_say_stays_text(cells):
    assert typed(cells.split(" ¦ ")) == (cells.split(" ¦ "), None)


def test_a_year_of_another_calendar_is_no_date():
    assert infer_type(["12/03/2567"], "th") == infer_type(["1402/03/12"], "fa") == "string"


def written(random, locale):
    """Values, and the cells in which CLDR writes them in some style."""
    places = random.choice([0, 0, 2, 3])
    values = [Decimal(random.randint(-(10**size), 10**size)).scaleb(-places) for size in random.choices(range(9), k=3)]
    currency, unit = random.choice(["EUR", "BRL", "INR", "KWD"]), random.choice(["kilometer", "kilogram", "celsius"])
    write = random.choice(
        [
            lambda value: numbers.format_decimal(value, locale=locale),
            lambda value: numbers.format_currency(value, currency, locale=locale, decimal_quantization=False),
            lambda value: numbers.format_percent(value / 100, locale=locale, decimal_quantization=False),
            lambda value: units.format_unit(value, unit, length="short", locale=locale),
            lambda value: units.format_unit(value, unit, length="long", locale=locale),
        ]
    )
    return values, [" ".join(write(value).split()) for value in values]


def test_a_typed_value_is_the_value_that_was_written():
    random, converted = Random(7), 0
    for _ in range(1200):
        locale = random.choice(LOCALES)
        values, cells = written(random, locale)
        found, _ = typed(cells, locale.replace("_", "-"))
        assert found in (values, cells), locale
        converted += found == values
        # A wrong guess is not possible where the page does not say its language.
        assert typed(cells, None)[0] in (values, cells), locale
        limited = [random.choice(["c. {}", "< {}", "{}+", "{} BC", "{}–5", "until {}", "~{}"]).format(cells[0]), *cells]
        assert typed(limited, locale)[0] == limited
    assert converted > 1000


def test_a_typed_date_is_the_date_that_was_written():
    random, converted = Random(8), 0
    for _ in range(400):
        locale, style = random.choice(LOCALES), random.choice(["medium", "long"])
        days = [dates.datetime.date.fromordinal(random.randint(600_000, 740_000)) for _ in range(2)]
        cells = [" ".join(dates.format_date(day, style, locale).split()) for day in days]
        found, _ = typed(cells, locale.replace("_", "-"))
        assert found in (days, cells), locale
        converted += found == days
    assert converted > 360


def test_a_table_names_its_unit_and_keeps_its_text():
    (table,) = read_lists('<html lang="en"><ul><li>Canvas tote – £30<li>Wool scarf – £32.50<li>Rain hat – £18</ul>')
    assert (table.columns[1].type, table.columns[1].unit, table.rows[1][1]) == ("decimal", "GBP", "£32.50")
    assert table.to_pandas().iloc[:, 1].sum() == 80.5
