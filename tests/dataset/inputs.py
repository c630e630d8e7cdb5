"""Small pages and archives to collect. `format1/` was collected from `write_format1_inputs`."""

LICENCE = '<link rel="license" href="https://creativecommons.org/licenses/by-sa/4.0/deed.en">'


def films(tag, rows=3, head=""):
    """A page with one list, each of whose titles starts with the tag."""
    items = "".join(f"<li>{1990 + row} – {tag} {row} (Ana Reis)</li>" for row in range(rows))
    return f'<html lang="en"><head><meta charset="utf-8">{head}</head><h2>Films</h2><ul>{items}</ul></html>'.encode()


def article(tag, number, revision):
    return films(tag, head=f'{LICENCE}<script>{{"wgArticleId":{number},"wgRevisionId":{revision}}}</script>')


def capture(url, body, day, cut=False):
    """A WARC record."""
    reply = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + body
    fields = [
        "WARC/1.1",
        "WARC-Type: response",
        f"WARC-Record-ID: <urn:test:{day}:{len(body)}>",
        f"WARC-Date: 2024-03-{day:02d}T00:00:00Z",
        f"WARC-Target-URI: {url}",
        *(["WARC-Truncated: length"] if cut else []),
        "Content-Type: application/http; msgtype=response",
        f"Content-Length: {len(reply)}",
    ]
    return "\r\n".join([*fields, "", ""]).encode() + reply + b"\r\n\r\n"


def write_format1_inputs(folder):
    """The inputs of three runs. The second has a later state of two pages, and the third an earlier one."""
    wiki, shop = "https://wiki.test/wiki/Films", "http://shop.test/films"
    files = {
        "saved pages/1990s/films.html": films("Saved"),
        "saved pages/broken.html.gz": b"\x1f\x8b\x08\x00" + bytes(range(60)),
        "first.warc": capture(wiki, article("Wiki70", 7, 70), 1) + capture(shop, films("Old"), 2),
        "second.warc": capture(wiki, article("Wiki71", 7, 71), 3) + capture(shop, films("New"), 4),
        "third.warc": capture(shop, films("Oldest"), 1) + capture("http://shop.test/", b"<p>Welcome</p>", 1),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return [[folder / "saved pages", folder / "first.warc"], [folder / "second.warc"], [folder / "third.warc"]]
