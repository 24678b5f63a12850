// Dragging, pinching and the wheel, on canvases with a camera or a dial.

import { around } from "./dom.js";
import { draggedBy, SLACK_PIXELS } from "./dragging.js";

/** @import { Camera } from "./camera.js" */

/**
 * @param {HTMLElement} stage
 * @param {Camera} camera
 * @param {(name: string, steps: number) => void} turnDial
 */
export function followGestures(stage, camera, turnDial) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  /** @type {{name: string, pixels: number} | null} */
  let dial = null;
  let dragging = false;

  stage.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    if (!pointers.size) dragging = false;
    const canvas = around(event.target, "[data-camera], [data-dial]");
    if (!canvas || event.button !== 0 || (event.isPrimary && draggedBy(event))) return;
    dial = JSON.parse(canvas.dataset.dial ?? "null");
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });

  addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const [x, y] = [event.clientX, event.clientY];
    dragging ||= pointers.size > 1 || Math.hypot(x - last.x, y - last.y) > SLACK_PIXELS;
    if (!dragging) return;
    if (dial) {
      const steps = Math.trunc((x - last.x) / dial.pixels);
      last.x += steps * dial.pixels;
      if (steps) turnDial(dial.name, steps);
      return;
    }
    camera.pan((last.x - x) / pointers.size, (last.y - y) / pointers.size);
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    if (other) {
      const spread = Math.hypot(x - other.x, y - other.y) / (Math.hypot(last.x - other.x, last.y - other.y) || 1);
      camera.zoom(spread, (x + other.x) / 2, (y + other.y) / 2);
    }
    Object.assign(last, { x, y });
  });

  for (const ending of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(ending, (event) => pointers.delete(event.pointerId));
  }

  // The browser ends a drag with a click, which must not play a move.
  stage.addEventListener("click", (event) => dragging && event.detail > 0 && event.stopPropagation(), { capture: true });

  stage.addEventListener(
    "wheel",
    (event) => {
      if (!around(event.target, "[data-camera]")) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      camera.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 600)), event.clientX, event.clientY);
    },
    { passive: false },
  );
}
