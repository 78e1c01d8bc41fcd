"""Draws geom's speed over its fastest peer's."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

_COLOURS = "#9ecae1", "#4292c6", "#08519c", "#fd8d3c", "#a63603"


def draw(ratios: dict[str, dict[str, float]], path: Path) -> None:
    """`ratios` are by work, and then by table."""
    tables = list(dict.fromkeys(table for by_table in ratios.values() for table in by_table))
    figure = Figure(figsize=(8, 1.2 + 0.3 * len(ratios) * (len(tables) + 1)), layout="constrained")
    axes, thickness = figure.subplots(), 0.8 / len(tables)
    for i, table in enumerate(tables):
        values = np.array([by_table.get(table, np.nan) for by_table in ratios.values()])
        rows = np.arange(len(ratios)) + (i + 0.5) * thickness - 0.4
        style = {"color": _COLOURS[i % len(_COLOURS)], "label": table.replace("$", r"\$")}
        bars = axes.barh(rows, values - 1, 0.9 * thickness, left=1, **style)
        axes.bar_label(
            bars, [f"{value:.1f} \N{MULTIPLICATION SIGN}" for value in values], padding=3
        )
    axes.set_xscale("log")
    axes.set_xticks(ticks := [0.5, 1, 2, 5, 10, 20, 50, 100], [f"{tick:g}" for tick in ticks])
    axes.minorticks_off()
    axes.set_yticks(range(len(ratios)), list(ratios))
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xlabel("geom's speed over the fastest Embree peer's, on one thread")
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False)
    axes.legend(frameon=False, loc="upper right")
    figure.savefig(path, dpi=110)
