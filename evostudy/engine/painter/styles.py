import re
from typing import Literal, get_args

Style = Literal["oil", "chinese", "sketch", "cartoon"]

STYLES: tuple[Style, ...] = get_args(Style)


def style_named(text: str) -> Style | None:
    """The one style that a label or file name mentions, as in "Oil painting" or "sketches/arm.jpg"."""
    words = set(re.findall(r"[a-z]+", text.casefold()))
    mentioned = [style for style in STYLES if words & {style, f"{style}s", f"{style}es"}]
    return mentioned[0] if len(mentioned) == 1 else None
