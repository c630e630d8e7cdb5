"""A chart of an evaluation: one panel a collection, one bar a segmenter."""

from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.text.escape import for_terminal
from listcrawl.evaluation.run import Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PANELS_ACROSS = 3
_STYLES = (("#a9c8e8", 0.8), ("#1c4f82", 0.3))
_BARS_OF_LISTS = {"cell_f": "cells right (cell_f)", "tables": "tables wholly right (tables)"}
_BARS_OF_PAGES = {"rows": "rows that come out (rows)", "whole": "tables that come out whole (whole)"}
# Without dates and random ids, the same figures give the same file.
_METADATA: dict[str, dict[str, None]] = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}


def check_chart(path: Path) -> None:
    """Raise now what would stop `draw_chart` after a long run."""
    if _format(path) not in _METADATA:
        raise UsageError(f"a chart's name must end in .svg, .png or .pdf, not {path.name!r}")
    if not path.parent.is_dir():
        raise ListcrawlError(f"cannot write the chart {path}: there is no folder {path.parent}")
    if not find_spec("matplotlib"):
        raise ListcrawlError("a chart needs matplotlib: run `pip install matplotlib`, or install the extra `charts`")


def draw_chart(results: Results, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    collections = list(next(iter(results.values())))
    across = min(len(collections), _PANELS_ACROSS)
    down = -(-len(collections) // across)
    image = BytesIO()
    with rc_context({"font.size": 9, "svg.hashsalt": "listcrawl", "svg.fonttype": "none", "text.parse_math": False}):
        size = (max(5.0, 0.9 + 2.8 * across), 0.4 + down * (0.75 + 0.24 * len(results)))
        figure = Figure(figsize=size, layout="constrained")
        for k, collection in enumerate(collections):
            _draw_panel(figure.add_subplot(down, across, k + 1), results, collection, labelled=k % across == 0)
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
        figure.savefig(image, format=_format(path), dpi=150, metadata=_METADATA[_format(path)])
    path.write_bytes(image.getvalue())


def _draw_panel(axes: "Axes", results: Results, collection: str, labelled: bool) -> None:
    figures = [each[collection] for each in results.values()]
    shown = _BARS_OF_PAGES if "whole" in figures[0] else _BARS_OF_LISTS
    for (name, label), (colour, height) in zip(shown.items(), _STYLES, strict=True):
        bars = axes.barh(list(results), [each[name] or 0 for each in figures], height, color=colour, label=label)
        if name in ("cell_f", "rows"):
            axes.bar_label(bars, ["" if each[name] is None else f"{each[name]:.2f}" for each in figures], padding=2)
    axes.set_title(for_terminal(collection), loc="left", fontsize=10, fontweight="bold")
    axes.set(xlim=(0, 1.15), xticks=(0, 0.5, 1), ylim=(len(results) - 0.4, -0.6))
    axes.tick_params(axis="y", length=0, labelleft=labelled)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines["bottom"].set_bounds(0, 1)


def _format(path: Path) -> str:
    return path.suffix[1:].lower()
