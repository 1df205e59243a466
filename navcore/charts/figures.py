"""A diagram as an SVG file for a paper."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from html import escape

from navcore.core.wording import text_width

# Drawing programs and LaTeX's converters know neither variables nor mixed colours.
_RULES = (
    "text{font-family:Helvetica,Arial,sans-serif;font-size:11px;fill:#1c2733;text-anchor:middle}"
    ".title{font-size:12.5px;font-weight:bold}.left{text-anchor:start}.right{text-anchor:end}"
    ".heading{font-size:16px;font-weight:bold;text-anchor:start}"
    ".caption{font-size:12.5px;text-anchor:start}.arrow{color:#5b8db3;opacity:.7}"
    ".line{fill:none;stroke:currentColor}.head{fill:currentColor}.exits{fill:#d55e00}"
    ".body{fill:currentColor;fill-opacity:.1;stroke:currentColor;stroke-width:1.2}"
    ".goal .body{fill-opacity:.25;stroke-width:2.4}.number rect{fill:#fff;opacity:.85}"
)
# A notebook shows the figure among others, which must keep their look.
_STYLE = "".join(f".navcore-figure {rule}}}" for rule in _RULES.split("}")[:-1])
_MARGIN, _LINE, _LETTER, _NARROWEST = 14, 19, 6.2, 640


def standalone(diagram: str, title: str, key: Mapping[str, str], captions: Sequence[str]) -> str:
    """`diagram` is as `draw` makes it, and `key` says what each colour of arrow means."""
    found = re.search(r'(?s)<svg viewBox="0 0 (\d+) (\d+)"[^>]*>(.*)</svg>', diagram)
    assert found
    width = max(int(found[1]), _NARROWEST)
    shapes = re.sub(r' (data-\w+|tabindex|role)="[^"<]*"', "", found[3]).replace(
        'style="--own:', 'style="color:'
    )
    parts, y = [], _MARGIN

    def write(text: str, kind: str, letter: float) -> None:
        nonlocal y
        for line in textwrap.wrap(text, int(width / letter * len(text) / text_width(text))):
            y += _LINE
            parts.append(f'<text class="{kind}" x="{_MARGIN}" y="{y}">{escape(line)}</text>')

    write(title, "heading", 1.45 * _LETTER)
    parts.append(f'<g transform="translate({_MARGIN},{y + 8})">{shapes}</g>')
    x, y = float(_MARGIN), y + int(found[2]) + _LINE
    for colour, meaning in key.items():
        parts.append(
            f'<path d="M{x:.0f},{y - 4}h26" stroke="{colour}" stroke-width="4"/>'
            f'<text class="caption" x="{x + 32:.0f}" y="{y}">{escape(meaning)}</text>'
        )
        x += 56 + _LETTER * len(meaning)
    for caption in captions:
        write(caption, "caption", _LETTER)
    size = width + 2 * _MARGIN, y + _MARGIN
    content = re.sub("[\x00-\x08\x0b-\x1f]", "", "".join(parts))  # XML allows none of these
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" '
        f'viewBox="0 0 {size[0]} {size[1]}" class="navcore-figure"><style>{_STYLE}</style>'
        f'<rect width="100%" height="100%" fill="#fff"/>{content}</svg>'
    )
