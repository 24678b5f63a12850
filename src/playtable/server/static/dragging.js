// Dragging a thing to its target, which does what a click on each would.

import { around, centreOf, make, within } from "./dom.js";

/** @import { Order } from "./protocol.js" */
/** @typedef {{x: number, y: number}} Point */

/** A pointer may wander this far and still click. */
export const SLACK_PIXELS = 7;
const SVG = "http://www.w3.org/2000/svg";

/**
 * Return the element that a drag from here would carry. A finger that is on anything else scrolls or pans.
 * @param {PointerEvent} event
 */
export function draggedBy({ target, pointerType }) {
  const source = around(target, "[data-click]:not(button)");
  /** @type {Order} */
  const order = JSON.parse(source?.dataset.click ?? "{}");
  const hasTarget = Object.keys(order.then ?? {}).some((spot) => document.querySelector(`[data-spot="${CSS.escape(spot)}"]:not(button)`));
  if (hasTarget || source?.matches("[aria-pressed=true][data-spot]")) return source;
  if (!source || pointerType === "touch" || around(source, "[data-camera], [data-dial]")) return null;
  const isLegal = source.matches(".pt-legal, :has(> .pt-legal, > g > .pt-legal)");
  return isLegal && (order.play === undefined || !around(source, ".pt-board")) ? source : null;
}

/**
 * @param {HTMLElement} stage
 * @param {(target: Element, point: Point | null) => void} press
 */
export function followDrags(stage, press) {
  /** @type {{source: HTMLElement | SVGElement, id: number, from: Point, box: DOMRect, click?: string, ghost?: HTMLElement} | null} */
  let drag = null;
  let wasDragged = false;
  const end = () => {
    drag?.ghost?.remove();
    drag = null;
  };

  stage.addEventListener("pointerdown", (event) => {
    end();
    wasDragged = false;
    const source = event.isPrimary && event.button === 0 ? draggedBy(event) : null;
    if (!source) return;
    drag = { source, id: event.pointerId, from: { x: event.clientX, y: event.clientY }, box: source.getBoundingClientRect(), click: source.dataset.click };
    // On the element itself, since a touch stays with it even when a new picture takes it off the page.
    event.target?.addEventListener("touchmove", holdStill, { passive: false });
  });
  const holdStill = (/** @type {Event} */ event) => drag && event.cancelable && event.preventDefault();
  // Safari lets a touch be held still only if something listened before it began.
  stage.addEventListener("touchmove", holdStill, { passive: false });

  addEventListener("pointermove", (event) => {
    if (drag?.id !== event.pointerId) return;
    const [x, y] = [event.clientX - drag.from.x, event.clientY - drag.from.y];
    if (!drag.ghost) {
      if (Math.hypot(x, y) <= SLACK_PIXELS) return;
      if (drag.source.dataset.click !== drag.click) return end();
      drag.ghost = document.body.appendChild(ghostOf(drag.source));
      if (!drag.source.matches("[data-play], [aria-pressed=true]")) press(drag.source, null);
    }
    drag.ghost.style.translate = `${x}px ${y}px`;
  });

  addEventListener("pointerup", (event) => {
    if (drag?.id !== event.pointerId) return;
    const { source, box, click, ghost } = drag;
    const point = { x: event.clientX, y: event.clientY };
    end();
    if (!ghost) return;
    const target = document.elementFromPoint(point.x, point.y);
    const isHome = point.x >= box.left && point.x <= box.right && point.y >= box.top && point.y <= box.bottom;
    const isPlay = JSON.parse(click ?? "{}").play !== undefined;
    // A press that only slipped is still a click.
    wasDragged = !(isPlay && isHome);
    // Letting go over a button, such as Pass, is a slip and not a choice.
    if (!target || isHome || !stage.contains(target) || around(target, "button")) return;
    if (!isPlay) press(target, point);
    // A card that needs no target is played by carrying it to the middle of the table.
    else if (around(target, ".pt-board") && source.isConnected && source.dataset.click === click) press(source, null);
  });
  addEventListener("pointercancel", end);
  stage.addEventListener("click", (event) => wasDragged && event.detail > 0 && event.stopPropagation(), { capture: true });
}

/**
 * Return a likeness of a thing, over the whole page. On a board it is of the pieces under the cell's clear pane.
 * @param {HTMLElement | SVGElement} source
 */
function ghostOf(source) {
  const ghost = make("div", "pt-scene dragged");
  const box = source.getBoundingClientRect();
  if (source instanceof SVGGraphicsElement && source.ownerSVGElement) {
    const isUnder = (/** @type {Element} */ each) => {
      const { x, y } = centreOf(each);
      return x > box.left && x < box.right && y > box.top && y < box.bottom && each.getBoundingClientRect().width < 1.5 * box.width;
    };
    const pieces = within(source.ownerSVGElement, "[data-key]").filter(isUnder);
    const canvas = ghost.appendChild(document.createElementNS(SVG, "svg"));
    canvas.setAttribute("fill", "none");
    for (const piece of /** @type {SVGGraphicsElement[]} */ (pieces.length ? pieces : [source])) {
      const { a, b, c, d, e, f } = piece.getScreenCTM() ?? new DOMMatrix();
      const placed = canvas.appendChild(document.createElementNS(SVG, "g"));
      placed.setAttribute("transform", `matrix(${[a, b, c, d, e, f]})`);
      placed.append(piece.cloneNode(true));
    }
  } else {
    const twin = ghost.appendChild(/** @type {HTMLElement} */ (source.cloneNode(true)));
    const zoom = Number(around(source, "#stage")?.style.getPropertyValue("--zoom")) || 1;
    const size = { width: `${box.width / zoom}px`, height: `${box.height / zoom}px`, scale: String(zoom) };
    Object.assign(twin.style, size, { position: "absolute", margin: 0, left: `${box.x}px`, top: `${box.y}px`, transformOrigin: "0 0" });
  }
  ghost.inert = true;
  return ghost;
}
