import random

import pytest

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.decode import decode, decode_text

ROWS = {
    "pt": ["1994 – Coração de Papel (João Simões)", "1998 – A Última Estação (Inês Brandão)"],
    "en": ["1994 – “Harbour” (Ann O’Neil)", "1998 – Paper Moons… (£5)"],
    "names": ["1994 - Harbour (Björn Lind)", "1998 - Moons (Zoë André)"],
    "fr": ["1994 – L’Été à la fenêtre (Hélène Roux)", "1998 – Cœur de pêcheur (François Noël)"],
    "de": ["1994 – Die Straße nach Süden (Jörg Bär)", "1998 – Grüne Äpfel (Käthe Groß)"],
    "es": ["1994 – ¿Quién soñó el río? (Íñigo Peña)", "1998 – Canción de otoño (María Muñoz)"],
    "pl": ["1994 - Księżyc nad łąką (Łucja Wiśniewska)", "1998 - Żółta świeca (Michał Dąbrowski)"],
    "cs": ["1994 - Příběh z nádraží (Jiří Šťastný)", "1998 - Večerní řeka (Věra Růžičková)"],
    "tr": ["1994 - Yağmurlu Akşam (Işıl Doğan)", "1998 - Kırmızı Güneş (Barış Yıldız)"],
    "ru": ["1994 - Тихая гавань (Анна Белова)", "1998 - Бумажная луна (Пётр Соколов)"],
    "uk": ["1994 - Тиха пристань (Ірина Білик)", "1998 - Паперовий місяць (Євген Їжак)"],
    "el": ["1994 - Το ήσυχο λιμάνι (Άννα Παππά)", "1998 - Χάρτινο φεγγάρι (Νίκος Δήμου)"],
    "he": ["1994 - הנמל השקט (חנה לוי)", "1998 - ירח של נייר (דוד כהן)"],
    "ar": ["1994 - الميناء الهادئ (ليلى حسن)", "1998 - قمر من ورق (عمر خالد)"],
    "th": ["1994 - ท่าเรือที่เงียบสงบ (สมชาย ใจดี)", "1998 - พระจันทร์กระดาษ (มาลี ทองคำ)"],
    "ja": ["1994年 - 静かな港（山田花子）", "1998年 - ペーパームーン（佐藤一郎）"],
    "kanji": ["1994 - 東京物語 (山田花子)", "1998 - 北国紀行 (佐藤一郎)"],
    "zh": ["1994年 - 安静的港口（王小明）", "1998年 - 纸做的月亮（张国华）"],
    "zh-Hant": ["1994年 - 安靜的港口（王小明）", "1998年 - 紙做的月亮（張國華）"],
    "ko": ["1994년 - 조용한 항구 (김하나)", "1998년 - 종이로 만든 달 (이민수)"],
}
CHARSETS = {
    **dict.fromkeys(("pt", "en", "names", "fr", "de", "es"), "windows-1252"),
    **dict.fromkeys(("pl", "cs"), "windows-1250 iso-8859-2"),
    "tr": "iso-8859-9",
    "ru": "koi8-r windows-1251 ibm866 iso-8859-5",
    "uk": "koi8-u windows-1251",
    "el": "windows-1253 iso-8859-7",
    "he": "windows-1255",
    "ar": "windows-1256 iso-8859-6",
    "th": "tis-620",
    "ja": "shift_jis euc-jp iso-2022-jp",
    "kanji": "shift_jis",
    "zh": "gb2312",
    "zh-Hant": "big5",
    "ko": "euc-kr",
}
WRONG = [
    "utf-8",
    "iso-8859-1",
    "us-ascii",
    "utf-16",
    "shift_jis",
    "koi8-r",
    "windows-1251",
    "gbk",
    "none",
    "hex",
    "utf-7",
]


def page(language, charset=None, rows=None):
    meta = f'<meta http-equiv="Content-Type" content="text/html; charset={charset}">' if charset else ""
    items = "".join(f"<li>{row}</li>\n" for row in rows or ROWS[language])
    return f"<html><head>{meta}<title>Films</title></head><body><ul>\n{items}</ul></body></html>"


@pytest.mark.parametrize(
    ("language", "charset"), [(language, name) for language, names in CHARSETS.items() for name in names.split()]
)
def test_a_short_page_reads_the_same_whatever_is_declared(language, charset):
    for declared in (charset, None, *WRONG):
        text = page(language, declared)
        assert decode(text.encode(charset)).decode() == text, declared
        assert decode(page(language).encode(charset), f"text/html; charset={declared}").decode() == page(language)


@pytest.mark.parametrize("charset", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("bom", ["", "\ufeff"], ids=["no BOM", "BOM"])
def test_unicode_is_known_whatever_is_declared(charset, bom):
    for language in ROWS:
        text = page(language, "koi8-r")
        assert decode((bom + text).encode(charset), "text/html; charset=iso-8859-1").decode() == text


@pytest.mark.parametrize(
    ("charset", "row"),
    [("iso-8859-15", "Cœur, 5 €"), ("macintosh", "Café – Zoë"), ("iso-8859-2", "Tytuł"), ("windows-1254", "Adı")],
)
def test_a_declaration_decides_where_the_text_cannot(charset, row):
    text = page(None, charset, [row])
    assert decode(text.encode(charset)).decode() == text


def test_text_far_into_a_page_is_what_counts():
    text = "<script>" + "var name = 'the quick fox';\n" * 9000 + "</script>" + page("ru")
    assert decode(text.encode("koi8-r")).decode() == text


def test_valid_utf8_is_not_copied():
    body = page("ja").encode()
    assert decode(body) is body


def test_a_stray_byte_does_not_spoil_a_page():
    assert decode(page("pt").encode() + b"<!-- \xa9 Jos\xe9 -->").decode() == page("pt") + "<!-- © José -->"
    assert decode((page("ja") + "港").encode()[:-1]).decode().startswith(page("ja"))
    text = page("ja", rows=[f"{row} {number}" for number in range(9) for row in ROWS["ja"]])
    assert decode(text.encode("shift_jis") + b"<p>\x81 ").decode().startswith(text)
    assert decode(page("pt").encode("cp1252") + b"<p>\x81").decode().startswith(page("pt"))


def test_control_characters_do_not_make_a_page_binary():
    body = b"<ul><li>" + bytes(range(32)) * 9
    assert decode(body) == body


@pytest.mark.parametrize(
    "body",
    [b"%PDF-1.4\n<ul><li>", b"GIF89a", b"\xff\xd8\xff\xe0", bytes(999), random.Random(1).randbytes(500)],
    ids=len,
)
def test_binary_data_is_refused(body):
    with pytest.raises(PageRefusedError) as refusal:
        decode(body, "text/html")
    assert refusal.value.status == "not_html"


@pytest.mark.parametrize("charset", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_text_with_no_markup(charset):
    text = "\r\n".join(ROWS["pt"])
    assert decode_text(text.encode(charset)) == text
