"""Made-up pages of cards, with the rows that they should give."""

# A card's markup reads best unbroken.
# ruff: noqa: E501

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
