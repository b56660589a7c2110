from pathlib import Path
from typing import Any

import jinja2

STATIC = Path(__file__).with_name("static")

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader([Path(__file__).with_name("templates"), STATIC]),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(**values)


def notice(text: str, *, is_problem: bool = False) -> str:
    return render("notice.html", text=text[:1].upper() + text[1:].rstrip(".") + ".", is_problem=is_problem)
