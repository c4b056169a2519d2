"""The ways in which an element's style hides its text."""

import re
from collections.abc import Callable, Mapping
from enum import Enum, auto

from webcrawl.dom.css import pixels

__all__ = ["MAY_HIDE", "Style", "Way", "way_of"]

Style = Mapping[str, str]

# Every way below has a declaration like one of these. Only the elements that get one are looked at.
MAY_HIDE = re.compile(
    r"(?=[cdfhilmorstvw][aceilnopr])"  # how each choice begins: one test spares most places all the others
    r"(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|clip(?:-path)?\s*:|scale[xy]?\(0[,)]"
    r"|translate(?:[xy]|3d)?\([^)]*-\d{3}"
    r"|(?<![\w-])(?:opacity|font(?:-size)?|(?:max-)?(?:width|height))\s*:\s*(?:0?\.0\d*|0(?![.\d])|[01](?:\.\d+)?p[xt])"
    r"|(?<![\w-])color\s*:\s*(?:transparent|#(?:\w{3}0|\w{6}00)\b|(?:rgb|hsl)a?\([^)]*[,/]\s*[0.]+%?\s*\))"
    r"|(?:left|right|top|indent)\s*:\s*(?:-\d{3}|\d{4}|-\d\d+r?em))",
    re.IGNORECASE,
)

_FAINT = 0.05  # opacity
_SPECK = 1  # pixels
_FAR_BEFORE = -999  # pixels; a layout's own offsets are smaller
_FAR_AFTER = 5000
_CLEAR = re.compile(r"transparent|#\w{3}0|#\w{6}00|(?:rgb|hsl)a?\((?:(?:[^,]*,){3}|[^/]*/)\s*[0.]+%?\s*\)")
_TRANSLATION = re.compile(r"translate(?:[xy]|3d)?\(([^)]*)\)")
_NO_AREA = re.compile(r"rect\((?:\s*[01](?:px)?[\s,]*){4}\)|inset\((?:50|100)%\)|circle\(0(?:px|%)?\)")
_SCALED_AWAY = re.compile(r"scale[xy]?\(0[,)]")


class Way(Enum):
    UNDISPLAYED = auto()
    INVISIBLE = auto()
    TRANSPARENT = auto()
    NO_INK = auto()
    NO_FONT_SIZE = auto()
    OFF_SCREEN = auto()
    CLIPPED = auto()


def way_of(style: Style) -> Way | None:
    return next((way for way, hides in _TESTS.items() if hides(style)), None)


def _at_most(style: Style, limit: float, *names: str) -> bool:
    return any((size := pixels(style.get(name))) is not None and size <= limit for name in names)


def _is_positioned(style: Style) -> bool:
    return style.get("position") in ("absolute", "fixed")


def _has_box(style: Style) -> bool:
    """Sizes and indents do nothing to an element that runs in a line of text."""
    return style.get("display") != "inline" or _is_positioned(style) or style.get("float") in ("left", "right")


def _has_no_ink(style: Style) -> bool:
    painted = "text" in (style.get("background-clip"), style.get("-webkit-background-clip"))
    return bool(_CLEAR.fullmatch(style.get("color", ""))) and not painted


def _is_off_screen(style: Style) -> bool:
    if _has_box(style) and _at_most(style, _FAR_BEFORE, "text-indent"):
        return True
    if _has_box(style) and _is_moved_away(style):
        return True
    if not (_is_positioned(style) or style.get("position") == "relative"):
        return False
    is_far_right = (pixels(style.get("left")) or 0) >= _FAR_AFTER
    return is_far_right or _at_most(style, _FAR_BEFORE, "left", "right", "top", "margin-left", "margin-top")


def _is_moved_away(style: Style) -> bool:
    """A carousel moves its strip by a transform too, but that is a block in the flow, and far wider than its frame."""
    moves = _TRANSLATION.findall(style.get("transform", ""))
    offsets = [pixels(part.strip()) or 0 for parts in moves for part in parts.split(",")[:2] if "%" not in part]
    return min(offsets, default=0) <= -_FAR_AFTER and (_is_positioned(style) or style.get("display") == "inline-block")


def _is_clipped(style: Style) -> bool:
    clip = style.get("clip", "") if _is_positioned(style) else ""
    if _NO_AREA.fullmatch(clip) or _NO_AREA.fullmatch(style.get("clip-path", "")):
        return True
    return _has_box(style) and (_has_no_room(style) or bool(_SCALED_AWAY.search(style.get("transform", ""))))


def _has_no_room(style: Style) -> bool:
    cuts = any(style.get(name) in ("hidden", "clip") for name in ("overflow", "overflow-x", "overflow-y"))
    # A box with a set ratio of sides has no height, and shows its content in its padding.
    padded = any("%" in style.get(name, "") for name in ("padding", "padding-top", "padding-bottom"))
    return cuts and not padded and _at_most(style, _SPECK, "width", "height", "max-width", "max-height")


_TESTS: dict[Way, Callable[[Style], bool]] = {
    Way.UNDISPLAYED: lambda style: style.get("display") == "none",
    Way.TRANSPARENT: lambda style: _at_most(style, _FAINT, "opacity"),
    Way.OFF_SCREEN: _is_off_screen,
    Way.CLIPPED: _is_clipped,
    Way.INVISIBLE: lambda style: style.get("visibility") in ("hidden", "collapse"),
    Way.NO_FONT_SIZE: lambda style: _at_most(style, _SPECK, "font-size"),
    Way.NO_INK: _has_no_ink,
}
