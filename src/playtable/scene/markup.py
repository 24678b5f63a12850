"""A scene as HTML, with its canvases as inline SVG."""

from __future__ import annotations

import functools
import importlib.resources
import sys
from html import escape
from typing import Any

from playtable.errors import RulesError
from playtable.scene.attributes import (
    Controls,
    Order,
    attribute,
    attributes_of,
    json_attribute,
    mark_of,
    number,
)
from playtable.scene.paint import Gradient, Paint, checked_colour
from playtable.scene.svg import DEFAULTS, SvgWriter
from playtable.scene.widgets import (
    Box,
    Button,
    Canvas,
    Dialog,
    Drawer,
    Row,
    Scene,
    Tab,
    Tabs,
    Text,
    Tiles,
    Widget,
)
from playtable.scene.writing import Inside, Tags, Within, not_a_widget


@functools.cache
def stylesheet() -> str:
    """Return the CSS that a page needs once, however many scenes it holds."""
    return importlib.resources.files(__package__).joinpath("scene.css").read_text(encoding="utf-8")


def still(scene: Scene) -> str:
    """Write a scene for a page with no script. Dialogs are left out, since nothing could close them."""
    return "".join(_Writer(Controls(None, False)).scene(scene))


def live(scene: Scene, controls: Controls, *, in_fragments: bool = False) -> dict[str, Any]:
    """Return all that the table's page needs of a scene, ready for JSON.

    With `in_fragments` its `html` is a list of strings, most of which the next picture will have too.
    """
    fragments, menu = _Writer(controls).scene(scene), _Writer(controls)
    menu.write(scene.menu, "box")
    later = None if scene.after is None else controls.order(scene.after.click)
    return {
        "html": fragments if in_fragments else "".join(fragments),
        "menu": "".join(menu.fragments),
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


def _style(rules: list[str], scripted: bool) -> str:
    # A strict content security policy bars style attributes, so the live page applies these by script.
    return f' {"data-style" if scripted else "style"}="{";".join(rules)}"' if rules else ""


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


def _handle(drawer: Drawer) -> str:
    """Return the title that goes before a drawer or a tab. Its page is shown while it is checked."""
    kind = 'type="radio" name="tab"' if isinstance(drawer, Tab) else 'type="checkbox"'
    return (
        f'<label class="pt-handle{" pt-dot" * drawer.dot}"{attribute("data-part", f"handle {drawer.title}")}>'
        f"<input {kind}{' checked' * drawer.open}>{escape(drawer.title)}</label>"
    )


class _Writer(SvgWriter):
    def scene(self, scene: Scene) -> list[str]:
        if not isinstance(scene, Scene):
            raise RulesError(f"A drawing must return a `Scene`, not a `{type(scene).__name__}`.")
        fragments, scripted = self.fragments, self.controls.scripted
        style = _style([f"background:{_background(scene.background)}"] if scene.background else [], scripted)
        fragments.append(f'<div class="pt-scene {"pt-live" if scripted else "pt-still"}"{style}>')
        for name in ("top", "left", "board", "right", "bottom"):
            if (widget := getattr(scene, name)) is not None:
                fragments.append(f'<div class="pt-dock pt-{name}" data-part="{name}">')
                self.write([widget], "box")
                fragments.append("</div>")
        if scene.dialog is not None and scripted:
            self._dialog(scene.dialog)
        fragments.append('<svg class="pt-paints" data-part="paints" aria-hidden="true">')
        fragments += ("<defs>", *self.gradients, "</defs>") if self.gradients else ()
        fragments.append("</svg></div>")
        return fragments

    def _dialog(self, dialog: Dialog) -> None:
        close = self.controls.order(dialog.close)
        button = ""
        if close is not None:
            click = json_attribute("data-click", close)
            button = f'<button class="pt-close" aria-label="Close"{click}>&#215;</button>'
        self.fragments.append(
            f'<div class="pt-dialog" role="dialog"{attribute("aria-label", dialog.title)}'
            f"{attribute('data-part', f'dialog {dialog.title}')}"
            f"{_style([f'width:{number(dialog.width)}px'], True)}>"
            f'<div class="pt-title"><h2>{escape(dialog.title)}</h2>{button}</div><div class="pt-column">'
        )
        self.write(dialog.children, "box")
        self.fragments.append("</div></div>")

    def tags(self, part: Any, order: Order | None, inside: Inside, within: Within) -> Tags:
        if within in ("canvas", "filled"):
            return super().tags(part, order, inside, within)
        scripted = self.controls.scripted
        tag, kind, rules, extra = self._parts(part)
        mark = mark_of(part, order)
        if tag == "button":
            role = ""
            extra += " disabled" if order is None else ""
        elif inside.responds or (tag == "svg" and inside.has_roles):
            role = "group"
        else:
            role = "button" if order is not None else "img" if tag == "svg" else "group"
        if tag == "svg" and not (part.label or part.silent) and order is None and not inside.has_roles:
            extra += ' aria-hidden="true"'
        if part.tip and not scripted:
            extra += attribute("title", part.tip)
        kind += "" if mark == "none" else f" pt-{mark}"
        kind += "" if part.pin is None else f" pt-pin pt-pin-{_word(part.pin)}"
        kind += " pt-raised" if part.shadow else ""
        extra += attributes_of(part, order, role, scripted) + _style(_look(part) + rules, scripted)
        opening, closing = f'<{tag} class="{kind}"{extra}>', sys.intern(f"</{tag}>")
        if isinstance(content := getattr(part, "content", None), str):
            return Tags(opening + escape(content) + closing)
        return Tags(_handle(part) + opening if isinstance(part, Drawer) else opening, closing)

    def _parts(self, widget: Widget) -> tuple[str, str, list[str], str]:
        """Return the tag, class, style rules and attributes that belong to a widget's kind."""
        if isinstance(widget, Text):
            return "span", "pt-text", _text_look(widget), " data-describes" if widget.describes else ""
        if isinstance(widget, Tabs):
            # A form keeps its radio buttons apart from those of other pictures on the page.
            return "form", "pt-tabs", [], attribute("data-part", f"tabs {widget.cue}")
        if isinstance(widget, Drawer):
            return (
                "div",
                "pt-column pt-page",
                _box_look(widget),
                attribute("data-part", f"page {widget.title}"),
            )
        if isinstance(widget, Box):
            kind = "row" if isinstance(widget, Row) else "tiles" if isinstance(widget, Tiles) else "column"
            return "div", f"pt-{kind}", _box_look(widget), ""
        if isinstance(widget, Button):
            if not self.controls.scripted:
                # Its content may be part of the position, as on a board that is made of buttons.
                return "span", "pt-text", ["text-align:center"], ""
            return "button", f"pt-button pt-{_word(widget.kind)}", [], ""
        if isinstance(widget, Canvas):
            across, down = number(widget.across), number(widget.down)
            sized = widget.width is not None or widget.height is not None
            extra = f' viewBox="0 0 {across} {down}"{DEFAULTS}{self._handling(widget)}'
            kind = "pt-canvas" if sized else "pt-canvas pt-fluid"
            return "svg", kind, [f"aspect-ratio:{across}/{down}"], extra
        raise not_a_widget(type(widget))

    def _handling(self, canvas: Canvas) -> str:
        written = ""
        if self.controls.scripted and canvas.camera is not None:
            written += json_attribute(
                "data-camera", vars(canvas.camera) | {"size": (canvas.across, canvas.down)}
            )
        if self.controls.scripted and canvas.dial is not None:
            written += json_attribute("data-dial", vars(canvas.dial))
        return written
