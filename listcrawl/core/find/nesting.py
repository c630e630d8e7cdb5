"""The depth that an HTML parser reaches, followed in constant time for each tag.

This is the standard's stack of open elements, cut down to the rules that decide depth: which tags close others, and
which end tags are ignored. Rows and cells that the parser would imply are not counted.
"""

from bisect import bisect_left
from collections import Counter, defaultdict


def _names(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())


_IGNORED = _names(
    "area base basefont bgsound br col embed frame hr image img input keygen link meta param source track wbr "
    "html head body frameset"
)
_FORMATTING = _names("a b big code em font i nobr s small strike strong tt u")
_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_CLOSES_P = _HEADINGS | _names(
    "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form "
    "header hgroup hr li listing main menu nav ol p pre search section summary ul"
)
_CELLS = _names("td th caption")
_TABLE_RANKS = {
    b"table": 0,
    **dict.fromkeys(_names("tbody thead tfoot caption colgroup"), 1),
    b"tr": 2,
    b"td": 3,
    b"th": 3,
}
_SCOPES = _CELLS | _names("applet marquee object select table template foreignobject")
_SPECIAL = (_CLOSES_P - {b"dialog"}) | _SCOPES | _TABLE_RANKS.keys() | _names("button noscript")
_RUBY = _names("rb rp rt")
_CLOSES_CURRENT = {
    **dict.fromkeys(_HEADINGS, _HEADINGS),
    **dict.fromkeys(_RUBY, _RUBY),
    b"option": _names("option"),
    b"optgroup": _names("option optgroup"),
}
_CLOSES_ITEM = {b"li": _names("li"), b"dd": _names("dd dt"), b"dt": _names("dd dt")}
_GROUPS = {
    "special": _SPECIAL,
    "scope": _SCOPES,
    "item scope": _SPECIAL - _names("address div p"),
    "list scope": _SCOPES | _names("ol ul"),
    "button scope": _SCOPES | _names("button"),
    "table part": frozenset(_TABLE_RANKS),
    "heading": _HEADINGS,
    "foreign": _names("svg math"),
}
_KEYS: dict[bytes, tuple[bytes | str, ...]] = {
    name: (name, *(group for group, names in _GROUPS.items() if name in names))
    for name in _SPECIAL | _GROUPS["foreign"]
}
_END_SCOPES: dict[bytes, str | bytes] = {
    **dict.fromkeys(_SPECIAL | {b"dialog"}, "scope"),
    **dict.fromkeys(_TABLE_RANKS, b"table"),
    b"li": "list scope",
    b"p": "button scope",
}
_ENDS_FOREIGN = (
    _HEADINGS
    | (_FORMATTING - _names("a font"))
    | _names("blockquote body br center dd div dl dt embed hr img li menu meta ol p pre ruby span sub sup table ul var")
)
_MOST_COPIES = 3
_FEW = 20


class OpenElements:
    """Takes tags in order, by their names in lower case."""

    def __init__(self) -> None:
        self._stack: list[tuple[bytes, bytes]] = []
        self._places: defaultdict[bytes | str, list[int]] = defaultdict(list)
        self._gaps = 0
        self._in_form = False
        # Formatting that another tag has closed. The parser opens it again in every block that follows.
        self._carried: defaultdict[bytes, Counter[bytes]] = defaultdict(Counter)
        self._carried_count = 0
        self.reopenings = 0
        self.left_open = 0
        """How many elements have been closed by a tag that is not their own."""

    @property
    def is_ordinary(self) -> bool:
        """Not inside SVG or MathML, nor with much formatting to reopen."""
        return self._carried_count <= _FEW and not self._places["foreign"]

    def start(self, name: bytes, attributes: bytes) -> int:
        """The depth after this start tag."""
        if self._places["foreign"] and self._stays_foreign(name):
            opens = not attributes.endswith(b"/")
        else:
            if name in _CLOSES_P and self._places[b"p"] and name not in _CLOSES_ITEM:
                self.end(b"p")
            opens = self._opens(name, attributes)
        if opens:
            if 0 < self._carried_count <= _FEW and (name not in _SPECIAL or name == b"button"):
                self._reopen()
            self._push(name, attributes)
        return len(self._stack) - self._gaps + self._carried_count

    def end(self, name: bytes) -> None:
        if name == b"form":
            self._in_form = False
        if self._stack and self._stack[-1][0] == name and name not in _CELLS:
            self._pop()
            return
        place = self._nearest("heading" if name in _HEADINGS else name)
        if name in _FORMATTING or name == b"form":
            self._end_out_of_order(name, place)
        elif place >= 0 and place >= self._nearest(_END_SCOPES.get(name, "special")):
            self._close_from(place)

    def _stays_foreign(self, name: bytes) -> bool:
        """Inside SVG and MathML no tag closes another, until one that is plainly HTML ends them."""
        while (place := self._nearest("foreign")) > self._nearest("scope"):
            if name not in _ENDS_FOREIGN:
                return True
            self._close_from(place)
        return False

    def _opens(self, name: bytes, attributes: bytes) -> bool:
        """Closes what the tag implies the end of, and says whether it opens an element."""
        if name in _IGNORED or (name in _GROUPS["foreign"] and attributes.endswith(b"/")):
            return False
        if name in _TABLE_RANKS:
            return self._opens_in_table(name)
        if name in _CLOSES_ITEM:
            if (place := self._nearest("item scope")) >= 0 and self._stack[place][0] in _CLOSES_ITEM[name]:
                self._close_from(place)
            if self._places[b"p"]:
                self.end(b"p")
        elif name == b"select" and self._nearest(name) == self._nearest("scope") >= 0:
            self.end(name)
            return False
        elif name in (b"a", b"nobr", b"button"):
            if self._places[name] or self._carried_count:
                self.end(name)
        elif name == b"form":
            was_in_form, self._in_form = self._in_form, True
            return not was_in_form
        elif name in _CLOSES_CURRENT:
            closed = _CLOSES_CURRENT[b"option" if name == b"optgroup" and not self._places[b"select"] else name]
            while self._stack and self._stack[-1][0] in closed:
                self._pop()
        return True

    def _opens_in_table(self, name: bytes) -> bool:
        if not self._places[b"table"]:
            return name == b"table"
        place = self._nearest("table part")
        if name == b"table":
            if self._stack[place][0] not in _CELLS:
                self._close_from(self._nearest(b"table"))
            return True
        while (part := self._stack[place][0]) in (b"caption", b"colgroup") or _TABLE_RANKS[part] >= _TABLE_RANKS[name]:
            self._close_from(place)
            place = self._nearest("table part")
        self._close_from(place + 1)
        return True

    def _end_out_of_order(self, name: bytes, place: int) -> None:
        """The element leaves the stack even from under a block, which stays open."""
        if place <= self._nearest("scope"):
            if carried := self._carried.get(name):
                attributes, copies = carried.popitem()
                self._carried_count -= 1
                if copies > 1:
                    carried[attributes] = copies - 1
        elif name != b"form" and place > self._nearest("special"):
            self._close_from(place + 1)
            self._pop()
        else:
            for key in _KEYS.get(name) or (name,):
                del self._places[key][bisect_left(self._places[key], place)]
            self._stack[place] = (b"", b"")
            self._gaps += 1

    def _close_from(self, place: int) -> None:
        while len(self._stack) > place:
            name, attributes = self._pop()
            self.left_open += 1
            if name in _FORMATTING and self._carried[name][attributes] < _MOST_COPIES:
                self._carried[name][attributes] += 1
                self._carried_count += 1
            elif name in _CELLS and self._carried_count:
                self._carried.clear()
                self._carried_count = 0
        self.reopenings += self._carried_count * (self._carried_count > _FEW)

    def _reopen(self) -> None:
        for name, carried in self._carried.items():
            for attributes in carried.elements():
                self._push(name, attributes)
        self._carried.clear()
        self._carried_count = 0

    def _push(self, name: bytes, attributes: bytes) -> None:
        for key in _KEYS.get(name) or (name,):
            self._places[key].append(len(self._stack))
        self._stack.append((name, attributes))

    def _pop(self) -> tuple[bytes, bytes]:
        name, _ = element = self._stack.pop()
        if not name:
            self._gaps -= 1
        else:
            for key in _KEYS.get(name) or (name,):
                self._places[key].pop()
        return element

    def _nearest(self, key: bytes | str) -> int:
        places = self._places.get(key)
        return places[-1] if places else -1
