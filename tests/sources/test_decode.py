import random

import pytest

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find import parse_page
from listcrawl.core.find.decode import decode, decode_text
from listcrawl.core.model import Mark, Page, Row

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


def page(language, charset=None, rows=None):
    meta = f'<meta http-equiv="Content-Type" content="text/html; charset={charset}">' if charset else ""
    items = "".join(f"<li>{row}</li>\n" for row in rows or ROWS[language])
    return f"<html><head>{meta}<title>Films</title></head><body><ul>\n{items}</ul></body></html>"


@pytest.mark.parametrize(
    ("language", "charset"), [(language, name) for language, names in CHARSETS.items() for name in names.split()]
)
def test_a_page_is_read_in_the_charset_that_it_or_its_server_declares(language, charset):
    text = page(language, charset)
    assert decode(text.encode(charset)).decode() == text
    assert decode(page(language).encode(charset), f"text/html; charset={charset}").decode() == page(language)


@pytest.mark.parametrize(
    ("language", "charset"),
    [("pt", "cp1252"), ("pl", "cp1250"), ("ru", "koi8-r"), ("ja", "shift_jis"), ("ja", "utf-8")],
)
def test_a_charset_that_is_not_declared_is_told_from_the_text(language, charset):
    assert decode(page(language).encode(charset)).decode() == page(language)


@pytest.mark.parametrize("charset", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_bom_counts_before_any_declaration(charset):
    text = page("ru", "koi8-r")
    assert decode(f"\ufeff{text}".encode(charset), "text/html; charset=iso-8859-1").decode() == text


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


def test_a_stray_byte_does_not_spoil_a_page():
    body = b"<meta charset=utf-8><title>\xc3</title><li id=\xff>S\xc3\xa3o \xa9 <a href=//a.b/\xe2\x82>Lu\xc3</a>"
    parsed = parse_page(Page(body, "stray", "https://a.b/"))
    assert parsed.page.title == "\ufffd"
    assert parsed.lists[0].rows == (Row("São \ufffd Lu\ufffd", (Mark("link", 6, 9, "https://a.b/\ufffd"),)),)
    assert decode(page("pt").encode("cp1252") + b"<p>\x81").decode().startswith(page("pt"))


def test_a_page_may_end_anywhere_in_its_declaration():
    head = '<html><meta name="a"><META charset="utf-8">'
    assert all(decode_text(head[:end].encode()).strip() == head[:end].strip() for end in range(len(head)))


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


@pytest.mark.parametrize("charset", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_with_no_markup(charset):
    text = "\r\n".join(ROWS["pt"])
    assert decode_text(text.encode(charset)) == text
