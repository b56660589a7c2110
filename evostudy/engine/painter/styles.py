import re
from typing import Literal

Style = Literal["oil", "chinese", "sketch", "cartoon"]

STYLES: dict[Style, str] = {
    "oil": "Oil painting",
    "chinese": "Chinese painting",
    "sketch": "Sketch",
    "cartoon": "Cartoon",
}


def style_named(text: str) -> Style | None:
    """The one style that a label or file name mentions, as in "Oil painting" or "sketches/arm.jpg"."""
    words = set(re.findall(r"[a-z]+", text.casefold()))
    mentioned = [style for style in STYLES if words & {style, f"{style}s", f"{style}es"}]
    return mentioned[0] if len(mentioned) == 1 else None
