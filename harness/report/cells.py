"""Figures as cells, rounded for display only."""

from decimal import ROUND_HALF_UP, Decimal

from harness.report.model import Cell

NONE = Cell("–")


def rounded(value: float, places: int = 4, *, percent: bool = False) -> str:
    """A number rounded half up."""
    exact = Decimal(repr(float(value))).scaleb(2 if percent else 0)
    return f"{exact.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0:f}" + "%" * percent


def score(value: float | None, places: int = 4, *, bar: bool = False, strong: bool = False) -> Cell:
    """A score, or a dash where there is none."""
    if value is None:
        return NONE
    return Cell(_minus(rounded(value, places)), float(value), strong=strong, bar=max(value, 0) if bar else None)


def difference(value: float | None, places: int = 4) -> Cell:
    """A difference of scores, with its sign."""
    return NONE if value is None else Cell("+" * (value > 0) + _minus(rounded(value, places)), float(value))


def interval(ends: tuple[float, float] | None, places: int = 4) -> Cell:
    """An interval, in square brackets."""
    return NONE if ends is None else Cell(_minus(f"[{rounded(ends[0], places)}, {rounded(ends[1], places)}]"))


def share(value: float | None, places: int = 1) -> Cell:
    """A fraction as a percentage."""
    return NONE if value is None else Cell(rounded(value, places, percent=True), float(value))


def count(value: int | None) -> Cell:
    """A whole number."""
    return NONE if value is None else Cell(f"{value:,}", int(value))


def p_value(value: float | None) -> Cell:
    """A p-value, which never reads as zero."""
    return NONE if value is None else Cell("<0.001" if value < 0.001 else rounded(value, 3), float(value))


def _minus(number: str) -> str:
    return number.replace("-", "−")
