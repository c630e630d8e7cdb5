"""Ordinary pages of cards come out exactly right, and a page's furniture does not come out."""

# A card's markup reads best unbroken.
# ruff: noqa: E501

import pytest

from listcrawl import read_lists

NAV = "<header><nav><ul>" + "".join(f'<li><a href="/{k}">Menu {k}</a></li>' for k in range(5)) + "</ul></nav></header>"
FOOTER = "<footer><p>© 2024 Dunmere Trading</p></footer>"


def page(body, title="Our range"):
    head = f'<head><title>{title}</title><base href="https://shop.example/"></head>'
    return f'<!DOCTYPE html><html lang="en">{head}<body>{NAV}<main><h1>{title}</h1>{body}</main>{FOOTER}</body></html>'


def fill(template, rows):
    """The template once a row. A part between `[[` and `]]` is left out where one of its values is None."""

    def card(row):
        parts = template.replace("]]", "[[").split("[[")
        return "".join(text for text in (part.format(*row) for part in parts) if "None" not in text)

    return "\n".join(map(card, rows))


def only_table(html):
    (table,) = read_lists(html)
    assert table.candidate.form == "cards"
    return table


PRODUCTS = [
    ["Enamel Mug", "$12.00", "Holds a full pint of tea."],
    ["Oak Tray", "$48.50", "Cut from one board, and oiled by hand."],
    ["Wool Blanket", "$120.00", "Woven in the valley."],
]
SALE = [
    [None, "Enamel Mug", None, "$12.00"],
    ["Sale", "Oak Tray", "$60.00", "$48.50"],
    ["New", "Wool Blanket", None, "$120.00"],
    [None, "Tin Lantern", None, "$31.00"],
    ["Sale", "Clay Jug", "$25.00", "$19.00"],
]
JOBS = [
    ["Data Engineer", "Fernlake Labs", "Leeds", "£55,000", "Full-time"],
    ["Gardener", "Dunmere Estate", "Kendal", None, "Part-time"],
    ["Night Porter", "Hotel Alder", None, "£24,000", "Full-time"],
    ["Bookbinder", "Quill Press", "York", "£29,500", "Contract"],
]
STAFF = [
    ["Nora Whitlock", "Director", "nora@dunmere.example"],
    ["Daniel Ferris", None, "daniel@dunmere.example"],
    ["Imogen Hale", "Archivist", "imogen@dunmere.example"],
    ["Owen Marsh", "Caretaker", None],
]
EVENTS = [
    ["14 Mar", "Seed Swap", "10:00 – 12:30", "Village Hall"],
    ["2 Apr", "Night Walk", "20:00 – 22:00", "Beacon Hill"],
    ["19 Apr", "Repair Café", "13:00 – 16:00", "Old Library"],
]
POSTS = [
    ["Mending a dry stone wall", "Clara Denholm", "3 May 2024", "It takes two stones on one, and one on two."],
    ["What the river left", "Peter Ashby", "21 April 2024", "After the flood we walked the banks. " * 24 + "The end."],
    ["Notes on late frost", "Clara Denholm", "2 April 2024", "Cover the beans, and wait a week."],
]
RESULTS = [
    ["Otter facts for walkers", "www.rivers.example/otter", "Where an otter sleeps, and how to find its tracks."],
    ["The return of the otter", "www.news.example/2024/return", "Once rare, the otter now lives in every county."],
    ["Sea otter", "www.zoo.example/sea", "A marine mammal of the northern Pacific."],
    ["Holts and slides", "www.field.example/holts", "Signs that an otter has passed this way."],
]
FLATS = [
    ["12 Mill Lane", "£950 per month", "2 beds", "1 bath", "640 sq ft"],
    ["4 Quarry Road", "£1,400 per month", "3 beds", "2 baths", "910 sq ft"],
    ["The Old Forge", "£700 per month", None, "1 bath", "380 sq ft"],
    ["9 Abbey Close", "£1,100 per month", "2 beds", None, "700 sq ft"],
]

CARDS = {
    "three plain": (PRODUCTS, "<div><h3>{0}</h3><span>{1}</span><p>{2}</p></div>"),
    "no heading": (PRODUCTS, '<div class="p"><div class="a">{0}</div><div class="b">{1}</div><div class="c">{2}</div></div>'),
    "spans": (PRODUCTS, '<div class="p"><span class="name">{0}</span><span class="cost">{1}</span><span class="d">{2}</span></div>'),
    "list items": (PRODUCTS, '<li class="product"><a href="/p"><h2>{0}</h2></a><span class="price">{1}</span><p>{2}</p></li>'),
    "list items of spans": (PRODUCTS, '<li><span class="name">{0}</span> <span class="price">{1}</span> <span class="note">{2}</span></li>'),
    "custom elements": (PRODUCTS, '<shop-card><h3>{0}</h3><shop-price>{1}</shop-price><p>{2}</p></shop-card>'),
    "figures": (PRODUCTS, '<figure><img src="a.jpg"><figcaption><b>{0}</b><br>{1}<br>{2}</figcaption></figure>'),
    "heading runs": (PRODUCTS, "<h3>{0}</h3><p>{1}</p><p>{2}</p>"),
    "classed runs": (PRODUCTS, '<div class="name">{0}</div><div class="price">{1}</div><div class="about">{2}</div><hr>'),
    "bootstrap": (
        PRODUCTS,
        '<div class="col-md-4"><div class="card h-100"><img class="card-img-top" src="a.jpg" alt="{0}">'
        '<div class="card-body"><h5 class="card-title">{0}</h5><h6 class="text-muted">{1}</h6><p class="card-text">{2}</p>'
        '<a href="/p" class="btn btn-primary">Have a look</a></div><div class="card-footer">Free returns</div></div></div>',
    ),
    "hashed classes": (
        PRODUCTS,
        '<div class="sc-1x9f0a-0 kTqzP"><a class="css-8h2k1" href="/p"><div class="css-q0z7d">{0}</div></a>'
        '<div class="css-m41vv"><span class="css-77ab2">{1}</span></div><div class="css-0plk3">{2}</div>'
        '<button class="css-b1"><svg></svg>Put in my trolley</button></div>',
    ),
    "microdata": (
        PRODUCTS,
        '<div itemscope itemtype="https://schema.org/Product"><span itemprop="name">{0}</span> '
        '<span itemprop="offers" itemscope><meta itemprop="priceCurrency" content="USD"><span itemprop="price">{1}</span>'
        '</span> <span itemprop="description">{2}</span></div>',
    ),
    "badges and sale prices": (
        SALE,
        '<div class="product">[[<span class="badge badge-{0}">{0}</span>]]<h3><a href="/p">{1}</a></h3>'
        '<p class="price">[[<del>{2}</del> ]]<span>{3}</span></p><button>Add to cart</button></div>',
    ),
    "tailwind sale": (
        SALE,
        '<a href="/p" class="group block"><div class="relative"><img src="a.jpg">'
        '[[<span class="absolute top-2 rounded bg-{0}-600 px-2 text-xs">{0}</span>]]</div>'
        '<h3 class="mt-4 text-sm">{1}</h3><div class="flex gap-2">[[<p class="text-sm line-through">{2}</p>]]'
        '<p class="text-sm font-medium">{3}</p></div></a>',
    ),
    "jobs by class": (
        JOBS,
        '<article class="job"><h2><a href="/j">{0}</a></h2><div class="company">{1}</div><ul class="meta">'
        '[[<li class="location">{2}</li>]][[<li class="salary">{3}</li>]]<li class="type">{4}</li></ul>'
        '<a href="/apply">Apply now</a></article>',
    ),
    "jobs by label": (
        JOBS,
        "<div><h3>{0}</h3><p><strong>Company:</strong> {1}</p>[[<p><strong>Location:</strong> {2}</p>]]"
        "[[<p><strong>Salary:</strong> {3}</p>]]<p><strong>Hours:</strong> {4}</p></div>",
    ),
    "jobs by label in lines": (
        JOBS,
        '<div class="job"><h3>{0}</h3><p>Company: {1}<br>[[Location: {2}<br>]][[Salary: {3}<br>]]Hours: {4}</p></div>',
    ),
    "jobs by terms": (
        JOBS,
        "<section><h3>{0}</h3><dl><dt>Company</dt><dd>{1}</dd>[[<dt>Location</dt><dd>{2}</dd>]]"
        "[[<dt>Salary</dt><dd>{3}</dd>]]<dt>Hours</dt><dd>{4}</dd></dl></section>",
    ),
    "jobs by caption": (
        JOBS,
        '<div class="job"><h3>{0}</h3><div><small>Company</small><div>{1}</div></div>'
        "[[<div><small>Location</small><div>{2}</div></div>]][[<div><small>Salary</small><div>{3}</div></div>]]"
        "<div><small>Hours</small><div>{4}</div></div></div>",
    ),
    "jobs by icon": (
        JOBS,
        '<div class="job"><h3>{0}</h3><div><span><i class="fa fa-building"></i> {1}</span>'
        '[[<span><i class="fa fa-map-marker"></i> {2}</span>]][[<span><i class="fa fa-money"></i> {3}</span>]]'
        '<span><i class="fa fa-clock"></i> {4}</span></div></div>',
    ),
    "jobs in a line": (JOBS, '<div class="job"><h3>{0}</h3><p>{1}[[ · {2}]][[ · {3}]] · {4}</p></div>'),
    "jobs by label in one line": (
        JOBS,
        "<div><h3>{0}</h3><p><b>Company:</b> {1} [[<b>Location:</b> {2} ]][[<b>Salary:</b> {3} ]]<b>Hours:</b> {4}</p></div>",
    ),
    "jobs by label between bars": (JOBS, "<div><h3>{0}</h3><p>Company: {1}[[ | Town: {2}]][[ | Pay: {3}]] | Hours: {4}</p></div>"),
    "jobs in small tables": (
        JOBS,
        '<div class="job"><h3>{0}</h3><table><tr><th>Company</th><td>{1}</td></tr>[[<tr><th>Town</th><td>{2}</td></tr>]]'
        "[[<tr><th>Pay</th><td>{3}</td></tr>]]<tr><th>Hours</th><td>{4}</td></tr></table></div>",
    ),
    "price in the title": (PRODUCTS, '<div class="dish"><h4>{0} <span class="float-end">{1}</span></h4><p>{2}</p></div>'),
    "staff": (
        STAFF,
        '<div class="member"><img src="a.jpg" alt="{0}"><h4>{0}</h4>[[<p>{1}</p>]][[<p><a href="mailto:{2}">{2}</a></p>]]'
        '<ul class="social"><li><a href="/x"><i class="fa fa-x"></i></a></li></ul></div>',
    ),
    "staff in bare paragraphs": (STAFF, "<div><h4>{0}</h4>[[<p>{1}</p>]][[<p>{2}</p>]]</div>"),
    "staff in runs": (STAFF, "<h2>{0}</h2>[[<p>{1}</p>]][[<p>{2}</p>]]"),
    "events": (
        EVENTS,
        '<li class="event"><div class="date">{0}</div><div><h3>{1}</h3><p><time>{2}</time> | <span class="venue">{3}</span>'
        '</p></div><a class="more" href="/e">Details →</a></li>',
    ),
    "posts": (
        POSTS,
        '<article class="post post-1"><header><h2><a href="/p">{0}</a></h2><p class="meta">By <a href="/a" rel="author">{1}'
        '</a> on <time>{2}</time></p></header><div><p>{3} <a class="more-link" href="/p">Continue reading</a></p></div></article>',
    ),
    "posts with bare bylines": (
        POSTS,
        '<div class="post"><h2>{0}</h2><div class="meta">by {1} | {2}</div><p>{3}</p><a href="/p">Read more »</a></div>',
    ),
    "flats": (
        FLATS,
        '<div class="listing"><h3>{0}</h3><div class="rent">{1}</div><ul>[[<li>{2}</li>]][[<li>{3}</li>]]<li>{4}</li></ul></div>',
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", CARDS)
def test_cards_come_out_exactly(name):
    rows, template = CARDS[name]
    holder = "ul" if template.startswith("<li") else "div"
    assert only_table(page(f"<{holder}>{fill(template, rows)}</{holder}>")).rows == rows


@pytest.mark.parametrize("name", ["three plain", "bootstrap", "heading runs"])
def test_cards_need_no_page_around_them(name):
    rows, template = CARDS[name]
    assert only_table(f"<html><body>{fill(template, rows)}</body></html>").rows == rows


@pytest.mark.parametrize("name", ["three plain", "list items", "jobs by label", "staff", "events"])
def test_cards_are_found_inside_an_article(name):
    rows, template = CARDS[name]
    prose = "<p>" + "We have traded from the same yard since the railway came, and little has changed. " * 4 + "</p>"
    assert only_table(page(f"{prose * 2}<h2>This month</h2><div>{fill(template, rows)}</div>{prose}")).rows == rows


def test_highlighted_terms_stay_in_their_text():
    template = '<div class="result"><h3><a href="/r">{0}</a></h3><cite>{1}</cite><div class="snippet">{2}</div></div>'
    marked = [
        [title.replace("otter", "<b>otter</b>"), url, text.replace("otter", "<em>otter</em>")]
        for title, url, text in RESULTS
    ]
    assert only_table(page(fill(template, marked))).rows == RESULTS


@pytest.mark.parametrize("per_row", [2, 3, 4])
def test_a_grid_in_rows_is_one_table(per_row):
    template = '<div class="col"><h3>{1}</h3><span class="price">{3}</span></div>'
    rows = (f'<div class="row">{fill(template, SALE[k : k + per_row])}</div>' for k in range(0, len(SALE), per_row))
    assert only_table(page("".join(rows))).rows == [[name, price] for _, name, _, price in SALE]


def test_cards_under_subheadings_are_one_table_with_the_heading_as_a_cell():
    template = '<div class="person"><h3>{0}</h3>[[<p class="role">{1}</p>]][[<p class="mail">{2}</p>]]</div>'
    body = f"<h2>Leeds</h2><div>{fill(template, STAFF[:2])}</div><h2>York</h2><div>{fill(template, STAFF[2:])}</div>"
    assert only_table(page(body)).rows == [
        [city, *row] for city, row in zip(["Leeds"] * 2 + ["York"] * 2, STAFF, strict=True)
    ]


@pytest.mark.parametrize(
    ("markup", "price"),
    [
        ("<span>$</span><span>{0}</span><span>.</span><span>{1}</span>", "${0}.{1}"),
        ('<span class="currency">$</span>{0}<sup>{1}</sup>', "${0}.{1}"),
        ('<sup>£</sup><b class="whole">{0}</b><span class="fraction">{1}</span>', "£{0}.{1}"),
        ("<span>{0},{1}</span> <span>€</span>", "{0},{1} €"),
        ('<span class="from">From</span> <span class="amount">${0}.{1}</span>', "From ${0}.{1}"),
        ('<span class="amount">${0}.{1}</span><span class="per">/month</span>', "${0}.{1}/month"),
    ],
)
def test_a_price_in_parts_is_one_cell(markup, price):
    values = [(19, 99, "Enamel Mug"), (5, 25, "Oak Tray"), (120, 50, "Wool Blanket")]
    html = page(fill(f'<div class="item"><h3>{{2}}</h3><div class="price">{markup}</div></div>', values))
    assert only_table(html).rows == [[name, price.format(*parts)] for *parts, name in values]


@pytest.mark.parametrize(
    ("markup", "value"),
    [
        ('<span class="sum"><span class="sign">-</span><span class="cur">$</span>{0}.75</span>', "-${0}.75"),
        ('<span class="sign">−</span><span class="n">{0}</span><span class="u">°C</span>', "−{0} °C"),
        ('&lt; <span class="count">{0}</span>', "< {0}"),
        ('<span class="about">c.</span> <span class="year">{0}</span> <span class="era">BC</span>', "c. {0} BC"),
        ('- <span class="count">{0}</span>', "{0}"),
        ('<span class="sep">-</span><span class="count">{0}</span>', "{0}"),
        ('<span class="amount">{0}</span> <span class="unit">sprigs</span>', "{0} sprigs"),
    ],
)
def test_a_value_keeps_its_sign_limit_and_unit(markup, value):
    values = [(62, "Enamel Mug"), (150, "Oak Tray"), (7, "Wool Blanket")]
    html = page(fill(f'<div class="item"><h3>{{1}}</h3> {markup} <p>Kept in the {{1}} room.</p></div>', values))
    assert [row[1] for row in only_table(html).rows] == [value.format(number) for number, _ in values]


def test_a_small_picture_that_differs_is_a_cell():
    rows = [["Gold", "Single sculls", "2016"], ["Silver", "Double sculls", "2012"], ["Bronze", "Eights", "2008"]]
    template = '<div class="win"><span><img alt="{0}" width="16" src="m.png"></span><h3>{1}</h3><p>{2}</p></div>'
    assert only_table(page(fill(template, rows))).rows == rows


def test_a_date_in_parts_is_one_cell():
    template = '<div class="event"><div class="when"><div class="day">{0}</div><div class="month">{1}</div></div><h3>{2}</h3></div>'
    html = page(fill(template, [[*date.split(), name] for date, name, *_ in EVENTS]))
    assert only_table(html).rows == [row[:2] for row in EVENTS]


def test_a_sale_price_in_another_element_joins_the_usual_price():
    def card(_, name, old, price):
        prices = (
            f'<s class="was">{old}</s> <strong class="now">{price}</strong>'
            if old
            else f'<span class="usual">{price}</span>'
        )
        return f'<div class="product"><h3>{name}</h3><div>{prices}</div></div>'

    assert only_table(page("".join(card(*row) for row in SALE))).rows == [row[1:] for row in SALE]


def test_tags_and_paragraphs_are_one_cell_however_many():
    def card(name, tags, paragraphs):
        links = "".join(f'<li><a href="/t">{tag}</a></li>' for tag in tags)
        return f"<article><h2>{name}</h2><ul>{links}</ul><div>{''.join(f'<p>{text}</p>' for text in paragraphs)}</div></article>"

    rows = [
        ("Walls", ["stone"], ["It takes two stones on one, and one on two."]),
        ("Rivers", ["water", "flood", "fish"], ["The water rose all night.", "By noon it had gone."]),
        ("Frost", ["ice", "beans"], ["Cover the beans, and wait a week."]),
    ]
    assert only_table(page("".join(card(*row) for row in rows))).rows == [
        [name, ", ".join(tags), " ".join(text)] for name, tags, text in rows
    ]


def test_the_header_of_a_table_of_boxes_labels_its_columns():
    template = '<div class="tr"><div class="td">{0}</div><div class="td">{1}</div><div class="td">{2}</div></div>'
    table = only_table(page(fill(template, [["Item", "Cost", "Note"], *PRODUCTS])))
    assert table.rows == PRODUCTS
    assert [hint.label for hint in table.candidate.hints] == ["Item", "Cost", "Note"]


def test_a_price_that_all_cards_share_is_still_data():
    rows = [[name, "$9.00", text] for name, _, text in PRODUCTS]
    assert only_table(page(fill(CARDS["three plain"][1], rows))).rows == rows


def test_a_rating_shown_as_stars_is_a_cell():
    template = (
        '<div class="item"><h3>{0}</h3><div class="stars" role="img" aria-label="{1}"><i></i></div><b>{2}</b></div>'
    )
    rows = [[name, f"{stars} out of 5 stars", price] for stars, (name, price, _) in enumerate(PRODUCTS, 3)]
    assert only_table(page(fill(template, rows))).rows == rows


def test_labels_name_their_columns():
    table = only_table(page(fill(CARDS["jobs by caption"][1], JOBS)))
    assert [hint.label for hint in table.candidate.hints] == [None, "Company", "Location", "Salary", "Hours"]


def test_markup_describes_the_columns():
    microdata, icons = (only_table(page(fill(*CARDS[name][::-1]))) for name in ("microdata", "jobs by icon"))
    assert [hint.itemprop for hint in microdata.candidate.hints] == ["name", "price", "description"]
    assert icons.candidate.hints[0].words == ("<h3>",)
    assert "marker" in icons.candidate.hints[2].words


@pytest.mark.parametrize(
    "template",
    [
        '<div class="c"><h3><a href="/{1}">{0}</a></h3><p>{2}</p></div>',
        '<a class="c" href="/{1}"><h3>{0}</h3><p>{2}</p></a>',
        '<div class="c"><h3>{0}</h3><p>{2}</p><a href="/{1}">Read more</a></div>',
    ],
)
def test_the_title_keeps_the_link_of_its_card(template):
    table = only_table(page(fill(template, PRODUCTS)))
    links = [row.first_link(spans[0]) for row, spans in zip(table.candidate.rows, table.cells, strict=True)]
    assert links == [f"https://shop.example/{price}" for _, price, _ in PRODUCTS]


def test_adverts_and_a_carousels_clones_are_no_rows():
    template = '<div class="slide"><h3>{1}</h3><span class="price">{3}</span></div>'
    clone = fill(template.replace("slide", "slide slick-cloned"), SALE[-1:])
    advert = '<div class="slide"><div class="ad">Sponsored</div><a href="/ad">Win a holiday</a></div>'
    html = page(clone + fill(template, SALE[:2]) + advert + fill(template, SALE[2:]))
    assert only_table(html).rows == [[name, price] for _, name, _, price in SALE]


def test_a_title_stays_apart_from_its_text_whatever_its_class():
    text = "{0} ran the whole of the valley road before breakfast, and was back in time for the milking{1}."
    rows = [[name, text.format(name, " too" * k)] for k, name in enumerate(["Ada", "Bram", "Cleo", "Dov", "Esme"])]
    kinds = ["lead", "plain", "wide", "plain", "lead"]
    template = '<article><div class="body"><h3 class="{2}">{0}</h3><p>{1}</p>{3}</div></article>'
    more = ["", "<p>The rain held off.</p><p>So did the wind.</p>", "", "", ""]
    cards = fill(template, [[*row, kind, rest] for row, kind, rest in zip(rows, kinds, more, strict=True)])
    rows[1][1] += " The rain held off. So did the wind."
    assert only_table(page(cards)).rows == rows


SIDE_LIST = "<ul>" + "".join(f'<li><a href="/{k}">{k}</a></li>' for k in "abcdefghijklmn") + "</ul>"


def test_cards_in_a_sidebar_come_out_only_if_selected():
    rows, template = CARDS["bootstrap"]
    html = page(f'<div class="sidebar"><h2>Offers</h2><div id="offers">{fill(template, rows)}</div>{SIDE_LIST}</div>')
    assert read_lists(html) == []
    assert [table.rows for table in read_lists(html, select="#offers")] == [rows]


@pytest.mark.parametrize("options", [{"keep_all": True}, {"select": ".sidebar"}])
def test_asking_for_a_sidebar_gives_its_cards_beside_its_list(options):
    rows, template = CARDS["bootstrap"]
    html = page(f'<div class="sidebar"><h2>Offers</h2><div>{fill(template, rows)}</div>{SIDE_LIST * 2}</div>')
    assert rows in [table.rows for table in read_lists(html, **options)]


def test_each_card_keeps_its_own_sidebar():
    template = (
        f'<article><div class="sidebar s{{3}}"><h4>{{0}}</h4>{SIDE_LIST}</div><time>{{1}}</time><p>{{2}}</p></article>'
    )
    posts = [[name, f"{k} May 2024", f"Post number {k} of the thread."] for k, name in enumerate(["Ada", "Bram", "Cleo", "Dov"], 1)]  # fmt: skip
    (table,) = read_lists(page(fill(template, [[*post, k] for k, post in enumerate(posts)])), forms="cards")
    assert table.rows == posts


@pytest.mark.parametrize("content", ["<main>{}</main>", '<div id="post-content">{}</div>'])
def test_the_content_is_searched_inside_a_wrapper_called_sidebar(content):
    rows, template = CARDS["bootstrap"]
    assert only_table(f'<div class="sidebar">{SIDE_LIST}{content.format(fill(template, rows))}</div>').rows == rows


def test_cards_behind_show_more_are_rows():
    template = '<div class="item"><h3>{1}</h3><span class="price">{3}</span></div>'
    html = page(fill(template, SALE[:3]) + fill(template.replace("item", "item d-none"), SALE[3:]))
    assert len(only_table(html).rows) == len(SALE)


def test_a_numbered_article_gives_its_titles_and_paragraphs():
    lead, more = (
        "{0} is the one that we reached for most often, in all weathers and on every kind of road.",
        "It lasted well.",
    )
    names = ["Alder Tourer", "Birch Racer", "Cedar Folder", "Damson Cargo", "Elm Roadster"]
    sections = (
        f"<h2>{k}. {name}</h2><p>{lead.format(name)}</p>" + f"<p>{more * 20}</p>" * k for k, name in enumerate(names, 1)
    )
    table = only_table(
        page(f"<p>We rode them all.</p>{''.join(sections)}<h2>Verdict</h2><p>Ride.</p>", "The 5 best bicycles")
    )
    assert [row[:2] for row in table.rows] == [[f"{k}. {name}", lead.format(name)] for k, name in enumerate(names, 1)]


PROSE = "<p>" + "The valley was farmed long before the road was built, and the old walls show it still. " * 5 + "</p>"
LINKS = [["Shop", "Mugs", "Trays"], ["Help", "Returns", "Delivery"], ["About", "Story", "Press"]]
FURNITURE = {
    "sections": fill("<h2>{0}</h2>" + PROSE * 2, [["History"], ["Farming today"], ["Getting there"], ["Conclusion"]]),
    "boxed sections": fill("<section><h2>{0}</h2>" + PROSE * 2 + "</section>", [["History"], ["Farming"], ["Travel"]]),
    "link columns": fill('<div class="col"><h4>{0}</h4><ul><li><a href="/">{1}</a></li><li><a href="/">{2}</a></li></ul></div>', LINKS),
    "related": "<h2>Related articles</h2>" + fill('<div class="post"><a href="/p"><h3>{0}</h3></a><time>{2}</time></div>', POSTS),
    "cookies": '<div class="cookie-consent">' + fill("<div><h4>{0}</h4><p>These cookies help us.</p><label>{1}</label></div>", LINKS) + "</div>",
    "sharing": fill('<a class="share" href="/s"><span class="name">{0}</span><span class="count">{1}</span></a>', [["Facebook", 12], ["Email", 3], ["Reddit", 8]]),
    "tag cloud": fill('<a class="tag" href="/t"><span>{0}</span> <span>({1})</span></a>', [["walls", 12], ["sheep", 3], ["rain", 8], ["tea", 5]]),
    "form": "<form>" + fill('<div class="field"><label>{0}</label><input><small>{1}</small></div>', [["Name", "In full"], ["Email", "Kept private"], ["Town", "Optional"]]) + "</form>",
}  # fmt: skip


@pytest.mark.parametrize("name", FURNITURE)
def test_furniture_and_layout_give_no_table(name):
    assert read_lists(page(f"{PROSE * 3}<div>{FURNITURE[name]}</div>", "The valley"), forms="cards") == []
