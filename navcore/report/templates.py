"""The report's templates, in which any text is escaped unless it is marked as safe."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2


@cache
def source(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def render(template: str, /, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(source),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["grouped"] = "{:,}".format
    return environment
