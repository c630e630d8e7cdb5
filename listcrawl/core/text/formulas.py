"""A formula as TeX, however the page draws it."""

import re

from selectolax.lexbor import LexborNode

_WRAPPED = re.compile(
    r"\{\\(?:display|text|script)style\s*(.*)\}|\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$", re.DOTALL
)
_LAYOUTS = {
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munderover": "{}_{}^{}",
    "mfrac": "\\frac{{{}}}{{{}}}",
    "mroot": "\\sqrt[{1}]{{{0}}}",
}
_DEEPEST = 40


def tex_of(node: LexborNode) -> str | None:
    """None where the element holds no source of a formula, and is read like any other."""
    if (source := node.css_first('annotation[encoding*="tex" i], script[type^="math/tex"]')) is not None:
        tex = source.text()
    elif (math := node.css_first("math")) is not None:
        tex = math.attributes.get("alttext") or _from_mathml(math)
    elif (image := node.css_first("img[alt]")) is not None:
        tex = image.attributes["alt"] or ""
    elif not _WRAPPED.fullmatch(tex := node.text().strip()):
        return None
    wrapped = _WRAPPED.fullmatch(tex.strip())
    return (wrapped[wrapped.lastindex or 0] if wrapped else tex).strip()


def _from_mathml(node: LexborNode, depth: int = 0) -> str:
    tag = node.tag or ""
    parts = [_from_mathml(child, depth + 1) for child in node.iter()] if depth < _DEEPEST else []
    if tag.startswith("annotation") or tag == "mphantom":
        return ""
    if not parts:
        return node.text().strip().strip("\u2061\u2062\u2063")
    if tag == "msqrt":
        return f"\\sqrt{{{''.join(parts)}}}"
    if tag not in _LAYOUTS or len(parts) != (3 if tag in ("msubsup", "munderover") else 2):
        return "".join(parts)
    if tag not in ("mfrac", "mroot"):
        parts[1:] = [part if len(part) == 1 else f"{{{part}}}" for part in parts[1:]]
    return _LAYOUTS[tag].format(*parts)
