"""How numbers are written, in sentences and tables alike."""

import math
import re
from collections.abc import Sequence
from numbers import Integral, Real

from evostudy.common.sections import Cell

ABSENT = "—"


def number(value: float | None) -> str:
    if value is None or not math.isfinite(value):
        return ABSENT
    size = abs(value)
    if isinstance(value, Integral):
        text = f"{value:,}" if size >= 10_000 else str(value)
    elif size >= 1e9 or 1e-13 < size < 1e-4:
        text = f"{value:.2e}"
    elif 1e-4 <= size < 0.1:
        text = f"{value:#.2g}"
    else:
        text = f"{value:z,.0f}" if size >= 10_000 else f"{value:z.2f}"
    return text.replace("-", "−")


def p_value(p: float | None) -> str:
    if p is None or math.isnan(p):
        return ABSENT
    if p < 0.001 or p > 0.999:
        return "< .001" if p < 0.001 else "> .999"
    # Rounding must not carry a value onto the line that it is judged against.
    digits = 4 if f"{p:.3f}" in ("0.050", "0.010") else 3
    return f"{p:.{digits}f}".removeprefix("0")


def p_equals(p: float) -> str:
    text = p_value(p)
    return f"p {text}" if text[0] in "<>" else f"p = {text}"


def bounded(value: float | None) -> str:
    """A correlation or the like, which APA style writes without its leading zero."""
    return ABSENT if value is None else f"{value:z.2f}".replace("0.", ".").replace("-", "−")


def bounds(interval: Sequence[float] | None) -> str:
    return ABSENT if interval is None else f"[{', '.join(alike(interval))}]"


def alike(values: Sequence[float]) -> list[str]:
    """With as many decimals as the largest needs, unless that would hide on which side of zero one lies."""
    largest = number(max(values, key=abs))
    decimals = len(largest.partition(".")[2])
    if "e" in largest or not decimals:
        return [number(value) for value in values]
    return [
        f"{value:.{decimals}f}".replace("-", "−") if round(value, decimals) else number(value)
        for value in values
    ]


def percent(share: float | None) -> str:
    return ABSENT if share is None else f"{100 * share:.3g}%"


def cell_text(heading: str, value: Cell) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ABSENT
    if isinstance(value, bool) or not isinstance(value, Real):
        return "yes" if value else "no"
    return p_value(value) if heading == "p" or heading.endswith(" p") else number(value)


def is_numeric(texts: Sequence[str]) -> bool:
    """Whether a column reads best aligned to the right."""
    return all(re.fullmatch(r"[\d\s.,%()\[\]<>≤≥±×−+e—-]*", text) for text in texts)
