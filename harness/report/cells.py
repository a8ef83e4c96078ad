"""Figures as cells, rounded for display only."""

from harness.evaluation import display
from harness.report.model import Cell

NONE = Cell(display.NO_VALUE)
FINE = display.FINE


def score(value: float | None, places: int = 3, *, bar: bool = False, strong: bool = False) -> Cell:
    """A score, or a dash where there is none."""
    if value is None:
        return NONE
    return Cell(_minus(display.rounded(value, places)), float(value), strong=strong, bar=max(value, 0) if bar else None)


def difference(value: float | None, places: int = 3) -> Cell:
    """A difference of scores, with its sign."""
    return NONE if value is None else Cell(_minus(display.rounded(value, places, signed=True)), float(value))


def interval(ends: tuple[float, float] | None, places: int = 3, *, signed: bool = False) -> Cell:
    """An interval, in square brackets."""
    return NONE if ends is None else Cell(_minus(display.bracketed(ends, places, signed=signed)), ends=ends)


def share(value: float | None, places: int = 1) -> Cell:
    """A fraction as a percentage."""
    return NONE if value is None else Cell(display.percent(value, places), float(value))


def count(value: int | None) -> Cell:
    """A whole number."""
    return NONE if value is None else Cell(f"{value:,}", int(value))


def p_value(value: float | None, *, strong: bool = False) -> Cell:
    """A p-value, which never reads as zero."""
    return NONE if value is None else Cell(display.p_value(value).replace(" ", ""), float(value), strong=strong)


def _minus(number: str) -> str:
    return number.replace("-", "−")
