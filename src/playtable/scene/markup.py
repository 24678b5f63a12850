"""A scene as HTML, with its canvases as inline SVG."""

from __future__ import annotations

import functools
import importlib.resources
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from playtable.errors import RulesError
from playtable.scene.attributes import Controls, attribute, json_attribute, number
from playtable.scene.paint import Gradient, Paint, checked_colour
from playtable.scene.svg import DEFAULTS, SvgWriter
from playtable.scene.widgets import Box, Button, Canvas, Dialog, Row, Scene, Text, Tiles, Widget


@functools.cache
def stylesheet() -> str:
    """Return the CSS that a page needs once, however many scenes it holds."""
    return importlib.resources.files(__package__).joinpath("scene.css").read_text(encoding="utf-8")


def still(scene: Scene) -> str:
    """Write a scene for a page with no script. Dialogs are left out, since nothing could close them."""
    return _Writer(Controls(None, False)).scene(scene)


def live(scene: Scene, controls: Controls) -> dict[str, Any]:
    """Return all that the table's page needs of a scene, ready for JSON."""
    writer = _Writer(controls)
    later = None if scene.after is None else controls.order(scene.after.click)
    return {
        "html": writer.scene(scene),
        "menu": writer.widgets(scene.menu),
        "keys": {key.casefold(): controls.order(click) for key, click in scene.keys.items()},
        "after": {"seconds": scene.after.seconds, "click": later} if scene.after and later else None,
        "log_open": scene.log_open,
        "narrates": scene.narrates,
        "is_behind": scene.is_behind,
        "fit_width": scene.fit_width,
    }


def _background(paint: Paint) -> str:
    if not isinstance(paint, Gradient):
        return checked_colour(paint)
    colours = ",".join(map(checked_colour, paint.colours))
    if paint.radial:
        return f"radial-gradient({colours})"
    return f"linear-gradient({number(paint.angle + 90)}deg,{colours})"


def _word(choice: str) -> str:
    if not choice.replace("-", "").isalpha():
        raise RulesError(f"A drawing was given {choice!r}, which is not one of that setting's values.")
    return choice


def _look(widget: Widget) -> list[str]:
    rules = []
    if widget.grow:
        rules.append(f"flex:{number(widget.grow)} 1 0%;min-height:0")
    if widget.width is not None:
        rules.append(f"width:{number(widget.width)}px" + ("" if widget.grow else ";flex:none"))
    if widget.height is not None:
        rules.append(f"height:{number(widget.height)}px")
    if widget.fill is not None:
        rules.append(f"background:{_background(widget.fill)}")
    if widget.border is not None:
        rules.append(f"border:{number(widget.border_width)}px solid {checked_colour(widget.border)}")
    if widget.radius is not None:
        rules.append(f"border-radius:{number(widget.radius)}px")
    if widget.pad is not None:
        sides = widget.pad if isinstance(widget.pad, tuple) else (widget.pad,)
        rules.append("padding:" + " ".join(f"{number(side)}px" for side in sides))
    if widget.colour is not None:
        rules.append(f"color:{checked_colour(widget.colour)}")
    if widget.opacity != 1:
        rules.append(f"opacity:{number(widget.opacity)}")
    return rules


def _box_look(box: Box) -> list[str]:
    rules = [] if box.gap == 8 else [f"gap:{number(box.gap)}px"]
    if box.align is not None:
        rules.append(f"align-items:{_word(box.align)}")
    if box.justify is not None:
        rules.append(f"justify-content:{_word(box.justify)}")
    if box.scroll:
        rules.append("overflow:auto")
    if isinstance(box, Row) and box.wrap:
        rules.append("flex-wrap:wrap")
    if isinstance(box, Tiles):
        rules.append(f"grid-template-columns:repeat({int(box.columns)},minmax(0,1fr))")
    return rules


def _text_look(text: Text) -> list[str]:
    rules = [] if text.size is None else [f"font-size:{number(text.size)}px"]
    if text.bold:
        rules.append("font-weight:700")
    if text.italic:
        rules.append("font-style:italic")
    if text.serif:
        rules.append("font-family:var(--pt-serif)")
    if text.align is not None:
        rules.append(f"text-align:{_word(text.align)}")
    return rules


class _Writer:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._svg = SvgWriter(controls)

    def scene(self, scene: Scene) -> str:
        if not isinstance(scene, Scene):
            raise RulesError(f"A drawing must return a `Scene`, not a `{type(scene).__name__}`.")
        docks = {name: getattr(scene, name) for name in ("top", "left", "board", "right", "bottom")}
        inside = "".join(
            f'<div class="pt-dock pt-{name}" data-part="{name}">{self._widget(widget)}</div>'
            for name, widget in docks.items()
            if widget is not None
        )
        if scene.dialog is not None and self._controls.scripted:
            inside += self._dialog(scene.dialog)
        inside += (
            f'<svg class="pt-paints" data-part="paints" aria-hidden="true">{self._svg.definitions()}</svg>'
        )
        style = self._style(
            [] if scene.background is None else [f"background:{_background(scene.background)}"]
        )
        kind = "pt-live" if self._controls.scripted else "pt-still"
        return f'<div class="pt-scene {kind}"{style}>{inside}</div>'

    def _style(self, rules: list[str]) -> str:
        # A strict content security policy bars style attributes, so the live page applies these by script.
        name = "data-style" if self._controls.scripted else "style"
        return f' {name}="{";".join(rules)}"' if rules else ""

    def _dialog(self, dialog: Dialog) -> str:
        close = self._controls.order(dialog.close)
        button = ""
        if close is not None:
            click = json_attribute("data-click", close)
            button = f'<button class="pt-close" aria-label="Close"{click}>&#215;</button>'
        return (
            f'<div class="pt-dialog" role="dialog"{attribute("aria-label", dialog.title)}'
            f"{attribute('data-part', f'dialog {dialog.title}')}"
            f"{self._style([f'width:{number(dialog.width)}px'])}>"
            f'<div class="pt-title"><h2>{escape(dialog.title)}</h2>{button}</div>'
            f'<div class="pt-column">{self.widgets(dialog.children)}</div></div>'
        )

    def widgets(self, widgets: Iterable[Widget | None]) -> str:
        return "".join([self._widget(widget) for widget in widgets if widget is not None])

    def _inline(self, content: str | Sequence[str | Text | Canvas]) -> str:
        if isinstance(content, str):
            return escape(content)
        return "".join(escape(part) if isinstance(part, str) else self._widget(part) for part in content)

    def _widget(self, widget: Widget) -> str:
        return self._svg.once(self._written, widget)

    def _written(self, widget: Widget) -> str:
        controls, before = self._controls, self._controls.written
        tag, kind, rules, extra, inside = self._parts(widget)
        order = controls.order(widget.click)
        mark = controls.mark(widget, order)
        if tag == "button":
            role = ""
            extra += " disabled" if order is None else ""
        elif controls.written > before or (tag == "svg" and " role=" in inside):
            role = "group"
        else:
            role = "button" if order is not None else "img" if tag == "svg" else "group"
        if tag == "svg" and not (widget.label or widget.silent) and order is None and " role=" not in inside:
            extra += ' aria-hidden="true"'
        if widget.tip and not controls.scripted:
            extra += attribute("title", widget.tip)
        kind += "" if mark == "none" else f" pt-{mark}"
        kind += "" if widget.pin is None else f" pt-pin pt-pin-{_word(widget.pin)}"
        kind += " pt-raised" if widget.shadow else ""
        extra += controls.attributes(widget, order, role) + self._style(_look(widget) + rules)
        return f'<{tag} class="{kind}"{extra}>{inside}</{tag}>'

    def _parts(self, widget: Widget) -> tuple[str, str, list[str], str, str]:
        """The tag, class, style rules, attributes and content that belong to its kind."""
        if isinstance(widget, Text):
            extra = " data-describes" if widget.describes else ""
            return "span", "pt-text", _text_look(widget), extra, self._inline(widget.content)
        if isinstance(widget, Box):
            kind = "row" if isinstance(widget, Row) else "tiles" if isinstance(widget, Tiles) else "column"
            return "div", f"pt-{kind}", _box_look(widget), "", self.widgets(widget.children)
        if isinstance(widget, Button):
            if not self._controls.scripted:
                # Its content may be part of the position, as on a board that is made of buttons.
                return "span", "pt-text", ["text-align:center"], "", self._inline(widget.content)
            return "button", f"pt-button pt-{_word(widget.kind)}", [], "", self._inline(widget.content)
        if isinstance(widget, Canvas):
            across, down = number(widget.across), number(widget.down)
            sized = widget.width is not None or widget.height is not None
            extra = f' viewBox="0 0 {across} {down}"{DEFAULTS}{self._handling(widget)}'
            kind = "pt-canvas" if sized else "pt-canvas pt-fluid"
            return "svg", kind, [f"aspect-ratio:{across}/{down}"], extra, self._svg.shapes(widget.shapes)
        raise RulesError(
            f"A scene is laid out with widgets such as `Row` and `Text`, not a `{type(widget).__name__}`. "
            "Shapes go in a `Canvas`."
        )

    def _handling(self, canvas: Canvas) -> str:
        written = ""
        if self._controls.scripted and canvas.camera is not None:
            written += json_attribute(
                "data-camera", vars(canvas.camera) | {"size": (canvas.across, canvas.down)}
            )
        if self._controls.scripted and canvas.dial is not None:
            written += json_attribute("data-dial", vars(canvas.dial))
        return written
