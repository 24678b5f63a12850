// Telling a press that was meant from the second half of a double click, or one whose target changed under it.

import { around, byId } from "./dom.js";

/** Two presses within this time, on one spot or key, are one gesture. */
const DOUBLE_MS = 500;
/** Nobody answers a new picture sooner than this, so a finger that is still tapping has not seen it. */
const REACTION_MS = 300;
const SPOT_PIXELS = 24;

/** @type {{x: number, y: number, key: string, at: number, name: string} | null} */
let last = null;
let changedAt = -Infinity;
/** What is known of the press under way. */
let current = { isRepeat: false, isSameButton: false, action: /** @type {string | null} */ (null) };

/** @param {Element | null} element */
export const nameOf = (element) => element?.getAttribute("aria-label") || element?.textContent || "";

/** @param {EventTarget | null} target */
const actionOf = (target) => around(target, "[data-click]")?.dataset.play ?? "";

/** @param {PointerEvent} event */
const isOnLastSpot = (event) => last !== null && Math.hypot(event.clientX - last.x, event.clientY - last.y) < SPOT_PIXELS;

/**
 * @param {Event} event
 * @param {boolean} isSamePlace
 * @param {{x: number, y: number, key: string}} place
 */
function begin(event, isSamePlace, place) {
  const at = event.timeStamp;
  const button = around(event.target, "button");
  const name = button && !button.closest(".pt-dialog") ? nameOf(button) : "";
  const isRepeat = isSamePlace && last !== null && (at - last.at < DOUBLE_MS || at - changedAt < REACTION_MS);
  current = { isRepeat, isSameButton: name !== "" && name === last?.name, action: place.key ? null : actionOf(event.target) };
  // A run of presses counts from the last that was taken, so that steady clicking is not shut out for ever.
  last = { ...place, at: isRepeat && last ? last.at : at, name };
}

const capture = { capture: true };
addEventListener("pointerdown", (event) => begin(event, isOnLastSpot(event), { x: event.clientX, y: event.clientY, key: "" }), capture);
addEventListener("keydown", (event) => begin(event, event.key === last?.key, { x: NaN, y: NaN, key: event.key }), capture);
addEventListener("pointermove", (event) => void (isOnLastSpot(event) || (last = null)), capture);
// A screen reader clicks with no press before it, and must not inherit this one's verdict.
addEventListener("click", () => {
  const finished = current;
  setTimeout(() => current === finished && (current = { isRepeat: false, isSameButton: false, action: null }));
}, capture);

// The second half of a double click must not answer the question that the first one raised.
byId("confirm").addEventListener("click", (event) => {
  if (!isRepeat()) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, capture);

/** Note that the picture has changed. */
export function pictureChanged() {
  changedAt = performance.now();
}

/** Whether the press under way only repeats the one before. */
export const isRepeat = () => current.isRepeat;

/**
 * Whether the click under way is meant for its target. Only a button that changes the view can be pressed in a quick run.
 * @param {EventTarget | null} target
 */
export function isMeant(target) {
  if (current.action !== null && current.action !== actionOf(target)) return false;
  const order = JSON.parse(around(target, "[data-click]")?.dataset.click ?? "{}");
  return !current.isRepeat || (current.isSameButton && order.play === undefined && !order.undo);
}

/**
 * Wrap the handler of a page's own button, so that a double click counts once and never lands on it.
 * @param {() => void} act
 */
export const deliberate = (act) => () => void (isRepeat() || act());
