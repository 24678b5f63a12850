// Clicks and keys that came while the picture was out of date, kept to be tried on the next one.

import { around, within } from "./dom.js";
import { nameOf } from "./presses.js";

/** @typedef {() => HTMLElement | SVGElement | null} Finder */

/**
 * Return a function that finds, in a later picture, what takes a click on the same thing.
 * @param {HTMLElement} stage
 * @param {Element} target
 * @param {{x: number, y: number} | null} point Null for a press of Enter.
 * @returns {Finder}
 */
export function finderOf(stage, target, point) {
  const control = around(target, "[data-click]");
  const name = nameOf(control);
  if (control?.matches("button")) {
    const alike = () => within(stage, "button").filter((each) => nameOf(each) === name);
    const [place, count] = [alike().indexOf(control), alike().length];
    return () => (alike().length === count ? around(alike()[place], "[data-click]") : null);
  }
  const keyed = around(target, "[data-key]");
  const holder = keyed ?? around(target, ".pt-canvas") ?? control;
  if (!holder || !point) return () => (control?.isConnected && (keyed || nameOf(control) === name) ? around(control, "[data-click]") : null);
  const { key } = holder.dataset;
  const was = holder.getBoundingClientRect();
  const [across, down] = [(point.x - was.x) / was.width, (point.y - was.y) / was.height];
  return () => {
    // A card that has slid away is followed, but a dialog that now covers it is not clicked.
    const same = key === undefined ? holder : stage.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (!same?.isConnected) return null;
    const box = same.getBoundingClientRect();
    const hit = document.elementFromPoint(box.x + across * box.width, box.y + down * box.height);
    if (around(hit, ".pt-dialog") !== same.closest(".pt-dialog")) return null;
    const found = around(same.contains(hit) ? hit : same, "[data-click]");
    // Elements with no key are reused for other things, as when a page of cells is turned.
    return key !== undefined || !control || nameOf(found) === name ? found : null;
  };
}
