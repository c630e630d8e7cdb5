"""Small pages, and the archives that hold them."""

import base64
import io
import json
import quopri
import tarfile
import zipfile

FILMS = [["1994", "Quiet Harbour", "Ana Reis"], ["1998", "Paper Moons", "Rui Costa"], ["2003", "Salt Road", "Eva Lind"]]


def html(number=0):
    rows = "".join(f"<li>{year} – <i>{title}</i> ({name})</li>\n" for year, title, name in FILMS)
    return (
        f"<html><head><title>Page {number}</title></head><body><h2>Films</h2><ul>\n{rows}</ul></body></html>\n".encode()
    )


def trec(number, body=None, content_type="text/html"):
    head = (
        f"<DOC>\n<DOCNO>WTX-{number}</DOCNO>\n<DOCOLDNO>OLD-{number}</DOCOLDNO>\n<DOCHDR>\n"
        f"http://site.example:80/{number} 192.0.2.1 19970102030405 {content_type} 7\n"
        f"HTTP/1.0 200 OK\nContent-type: {content_type}\n</DOCHDR>\n"
    )
    return head.encode() + (html(number) if body is None else body) + b"</DOC>\n"


def response(body, status=200, headers="Content-Type: text/html"):
    return f"HTTP/1.1 {status} Status\r\n{headers}\r\n\r\n".encode() + body


def warc(number, block=None, kind="response", length=None, extra=""):
    block = response(html(number)) if block is None else block
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:uuid:{number}>\r\nWARC-Date: 2024-05-06T07:08:09Z\r\n"
        f"WARC-Target-URI: http://site.example/{number}\r\n{extra}"
        f"Content-Length: {len(block) if length is None else length}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


ARC_HEADER = b"filedesc://a.arc 0.0.0.0 20010203040506 text/plain 9\n1 0 Test\n\n"


def arc(number, length=None, more=""):
    block = response(html(number))
    line = f"http://site.example/{number} 192.0.2.1 20010203040506 text/html {more}{length or len(block)}\n"
    return line.encode() + block + b"\n"


def dump_line(number, **changes):
    record = {
        "name": f"Page {number}",
        "identifier": 100 + number,
        "date_modified": "2023-01-02T03:04:05Z",
        "version": {"identifier": 900 + number},
        "url": f"https://pt.wiki.example/wiki/Page_{number}",
        "in_language": {"identifier": "pt"},
        "license": [{"identifier": "CC-BY-SA-4.0", "url": "https://creativecommons.org/licenses/by-sa/4.0/"}],
        "article_body": {"html": html(number).decode()},
    }
    return json.dumps(record | changes).encode() + b"\n"


def tar(files, form=tarfile.PAX_FORMAT):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=form) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def mhtml(page, encoding="quoted-printable", location="https://site.example/films/", image=b"iVBORw0KGgo="):
    body = {"quoted-printable": quopri.encodestring, "base64": base64.encodebytes}.get(encoding, bytes)(page)
    head = (
        f"From: <Saved by a browser>\nSubject: Films\nDate: Mon, 6 May 2024 07:08:09 -0000\nMIME-Version: 1.0\n"
        f'Content-Type: multipart/related;\n\ttype="text/html";\n\tboundary="--Part"\n\n\n----Part\n'
        f"Content-Type: text/html\nContent-Transfer-Encoding: {encoding}\nContent-Location: {location}\n\n"
    )
    tail = b"\n----Part\nContent-Type: image/png\nContent-Transfer-Encoding: base64\n\n%s\n----Part--\n" % image
    return (head.encode() + body + tail).replace(b"\n", b"\r\n")


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def outline(pages):
    """For each page, its number if it holds exactly `html(number)`, and otherwise its status."""
    numbers = {html(number).strip(): number for number in range(200)}
    return [numbers.get(page.body.replace(b"\r\n", b"\n").strip(), page.status) for page in pages]
