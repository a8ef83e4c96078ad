"""How figures are shown. Results stay unrounded; these round half up, for display only."""

from decimal import ROUND_HALF_UP, Decimal

NO_VALUE = "–"
FINE = 4  # digits for scores in a ranking, where neighbours often differ only in the fourth


def rounded(value: float | None, digits: int = 3, *, signed: bool = False) -> str:
    """`0.955`, or with `signed` `+0.012`; a dash where there is no value."""
    if value is None:
        return NO_VALUE
    # The first rounding removes binary noise, so that a true 0.9545 goes up however it was summed.
    shown = Decimal(f"{value:.{digits + 9}f}").quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP)
    return f"{shown or abs(shown):{'+' if signed and shown else ''}f}"


def percent(value: float | None, digits: int = 1) -> str:
    """`95.5%`."""
    return NO_VALUE if value is None else rounded(100 * value, digits) + "%"


def bracketed(interval: tuple[float, float] | None, digits: int = 3, *, signed: bool = False) -> str:
    """`[0.952, 0.959]`."""
    return NO_VALUE if interval is None else f"[{', '.join(rounded(end, digits, signed=signed) for end in interval)}]"


def p_value(p: float, *, named: bool = False) -> str:
    """`0.042` or `< 0.001`; when `named`, `p = 0.042` or `p < 0.001`."""
    if p < 0.001:
        return "p < 0.001" if named else "< 0.001"
    return f"p = {rounded(p)}" if named else rounded(p)


def rank_range(ranks: tuple[int, int] | None) -> str:
    """Both ends with a dash between, or one number where they are the same."""
    return NO_VALUE if ranks is None else "–".join(map(str, dict.fromkeys(ranks)))
