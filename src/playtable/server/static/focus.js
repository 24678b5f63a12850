// Moving the keyboard's focus about the stage, and keeping it there when the scene changes.

import { around, centreOf, within } from "./dom.js";

/** @type {Record<string, [number, number]>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const REACHABLE = '[data-click]:not([tabindex="-1"])';

/**
 * @param {HTMLElement} stage
 * @param {(x: number, y: number) => number} cost Of an element that far from `from`. Infinity rules it out.
 * @param {{x: number, y: number}} from
 */
function focusCheapest(stage, from, cost) {
  let [best, least] = [/** @type {HTMLElement | SVGElement | null} */ (null), Infinity];
  for (const element of within(stage, REACHABLE)) {
    const { x, y } = centreOf(element);
    const price = cost(x - from.x, y - from.y);
    if (price < least && getComputedStyle(element).visibility === "visible") [best, least] = [element, price];
  }
  best?.focus();
  return best !== null;
}

/**
 * @param {HTMLElement} stage
 * @param {string} arrow
 */
export function moveFocus(stage, arrow) {
  const focused = document.activeElement;
  if (!focused || !stage.contains(focused)) return within(stage, REACHABLE)[0]?.focus();
  const [right, down] = ARROWS[arrow];
  focusCheapest(stage, centreOf(focused), (x, y) => {
    const along = x * right + y * down;
    return along > 2 ? along + 3 * Math.abs(x * down - y * right) : Infinity;
  });
}

/** @type {{x: number, y: number} | null} Where the focus was, until there is something near to give it to. */
let stranded = null;
addEventListener("pointerdown", () => (stranded = null));

/**
 * @param {HTMLElement} stage
 * @param {() => void} change
 */
export function keepingFocus(stage, change) {
  const focused = around(document.activeElement, "#stage :focus-visible");
  if (focused) stranded = centreOf(focused);
  else if (document.activeElement !== document.body) stranded = null;
  const dialog = stage.querySelector(".pt-dialog");
  change();
  if (!stranded) return;
  const opened = stage.querySelector(".pt-dialog");
  const [first] = opened && opened !== dialog ? within(opened, `.pt-column ${REACHABLE}`) : [];
  if (first) first.focus();
  else if (!document.activeElement?.matches("[tabindex]:not(:disabled)") && !focusCheapest(stage, stranded, Math.hypot)) return;
  stranded = null;
}
