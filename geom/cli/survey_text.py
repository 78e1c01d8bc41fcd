"""Prints surveys for people, within 80 columns."""

import textwrap
from collections.abc import Sequence

from geom.cli import printing
from geom.core import units
from geom.core.errors import printable
from geom.scene.positions import XYZ
from geom.surveys.objectives import Approach
from geom.surveys.report import Report

_WIDTH = 80
_LONGEST_NAME, _LONGEST_ID = 32, 20
_NOTHING_CUT_OFF = "Each place where it can stand is reached from at least one zone."


def show_reports(reports: Sequence[Report]) -> None:
    """Each table in turn, and then, if there are several, their ranking."""
    for report in reports:
        _show_report(report)
    if len(reports) > 1:
        rows = [
            (str(rank), _cut(each.name, _LONGEST_NAME), *_marks(each), _favours(each))
            for rank, each in enumerate(reports, 1)
        ]
        printing.show_rows([("", "table", "score", "quality", "balance", "favours"), *rows])


def _show_report(report: Report) -> None:
    name = _cut(report.name, _LONGEST_NAME)
    score, quality, balance = _marks(report)
    printing.say(f"{name} ({report.game}): score {score}", "bold")
    _paragraph(f"Quality {quality}, balance {balance}. {report.tilt}")
    if report.worst != report.tilt:
        _paragraph(f"Worst: {report.worst}")
    printing.say()
    _show_zones(report)
    printing.say()
    if report.objectives:
        _show_objectives(report)
        printing.say()
    lanes = [
        (f"{lane.length:.0f} in", "({:.0f}, {:.0f}) to ({:.0f}, {:.0f})".format(*_ends(*lane[1:])))
        for lane in report.lanes
    ]
    rows = [("" if i else "longest lanes", *lane) for i, lane in enumerate(lanes or [("none", "")])]
    printing.show_rows(rows)
    _paragraph(f"A trooper is {report.long_shots:.0%} exposed to long shots.")
    _paragraph(f"Terrain covers {report.coverage:.0%} of the table.{_advice(report)}")
    _show_out_of_reach(report)
    printing.show_warnings(report.warnings)
    printing.say()


def _show_zones(report: Report) -> None:
    rows = [
        (
            _cut(zone.id),
            _cut(zone.side),
            *(f"{share:.0%}" for share in (zone.safe, zone.exposure, zone.sees_on_average)),
        )
        for zone in report.zones
    ]
    printing.show_rows([("zone", "side", "safe", "exposed", "a trooper sees"), *rows])
    move, reach = report.first_turn
    _paragraph(f"Safe is from a first-turn move of {move:g} in and shot of {reach:g} in.", "dim")


def _show_objectives(report: Report) -> None:
    rows = [
        ("" if i else _cut(objective.id), _cut(approach.zone), *_figures(approach))
        for objective in report.objectives
        for i, approach in enumerate(objective.approaches)
    ]
    printing.show_rows([("objective", "from", "route", "exposed there"), *rows])
    if any(each.cost is None for objective in report.objectives for each in objective.approaches):
        _paragraph("These routes open no doors.", "dim")


def _show_out_of_reach(report: Report) -> None:
    if report.gaps is None or report.cut_off is None:
        _paragraph("Give --base to name the gaps and places that stop a base.", "dim")
        return
    gaps = [
        (" and ".join(map(_cut, gap.between)), f"{gap.width:.2f} in wide", _place(gap.at))
        for gap in report.gaps
    ]
    places = [
        (_cut(each.piece or "open ground"), f"{each.area:.0f} sq in", _place(each.at))
        for each in report.cut_off
    ]
    base = f"a base of {report.base:.2f} in ({report.base / units.inches(1, 'mm'):.0f} mm)"
    printing.say()
    _paragraph(f"Too narrow for {base}:" if gaps else f"No gap is too narrow for {base}.")
    printing.show_rows(gaps)
    _paragraph("From no zone does it find a way to:" if places else _NOTHING_CUT_OFF)
    printing.show_rows(places)


def _place(at: XYZ) -> str:
    x, y, z = at
    return f"({x:.1f}, {y:.1f})" + f", {z:.1f} up" * (round(z, 1) > 0)


def _marks(report: Report) -> list[str]:
    return [f"{mark:.2f}" for mark in (report.score, report.quality, report.balance)]


def _figures(approach: Approach) -> tuple[str, str]:
    _, cost, exposure = approach
    return (
        "none found" if cost is None else f"{cost:.1f} in",
        "no room to stand" if exposure is None else f"{exposure:.0%}",
    )


def _ends(start: Sequence[float], end: Sequence[float]) -> list[float]:
    return [*start[:2], *end[:2]]


def _advice(report: Report) -> str:
    if not report.advice:
        return ""
    least, most = report.advice
    side = "within" if report.follows_advice else "under" if report.obstructing < least else "over"
    return f" {report.obstructing:.0%} obstructs: {side} the advised {least:.0%}-{most:.0%}."


def _favours(report: Report) -> str:
    return _cut(report.favours or "nobody")


def _paragraph(text: str, style: str = "") -> None:
    for line in textwrap.wrap(printable(text), _WIDTH - 2):
        printing.say(f"  {line}", style)


def _cut(name: str, most: int = _LONGEST_ID) -> str:
    """The end is kept, since that is where paths differ."""
    name = printable(name)
    return name if len(name) <= most else "..." + name[3 - most :]
