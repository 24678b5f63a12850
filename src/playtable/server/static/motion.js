// Animating the difference between two scenes, by the keys of their elements.

import { around, centreOf, reducedMotion, within } from "./dom.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{element: HTMLElement | SVGElement, parent: Element | null, centre: Point, pose: string}} Place */

const GLIDE = { duration: 380, easing: "cubic-bezier(.3, 0, .2, 1)" };
const MOST_ANIMATED = 400;
const RAISED = { zIndex: 1 };

/** @type {Record<string, Keyframe>} Where each entrance starts from. */
const ENTRANCES = {
  pop: { scale: "0.3", opacity: 0 },
  flip: { scale: "0 1" },
  roll: { rotate: "-400deg", scale: "0.4" },
  drop: { translate: "0 -30px", opacity: 0 },
};

/** @param {Element} element Changes whenever a group is sent somewhere else. */
const poseOf = (element) => element.firstElementChild?.getAttribute("transform") ?? "";

/**
 * Make a change to the stage, and show what it moved, added and took away.
 * @param {HTMLElement} stage
 * @param {() => void} change
 */
export function animated(stage, change) {
  for (const ghost of within(stage, "[data-ghost]")) ghost.remove();
  if (reducedMotion.matches || !stage.firstChild) return change();
  /** @type {Map<string | undefined, Place>} */
  const before = new Map();
  for (const element of within(stage, "[data-key]")) {
    const place = { element, parent: element.parentElement, centre: centreOf(element), pose: poseOf(element) };
    before.set(element.dataset.key, place);
  }
  change();
  const now = new Map(within(stage, "[data-key]").map((element) => [element.dataset.key, element]));
  const vanished = [...before].filter(([key]) => !now.has(key)).map(([, place]) => place);
  const shown = [...now.values()].filter((element) => !keepsMoving(element, before.get(element.dataset.key)));

  // All measuring comes before any animation starts, since one would shift what is measured next.
  /** @type {Map<Element | null, Point>} */
  const offsets = new Map();
  const entering = new Set();
  for (const element of shown) {
    const here = centreOf(element);
    const start = startOf(element, here, before, now, vanished);
    if (start) offsets.set(element, { x: start.x - here.x, y: start.y - here.y });
    else entering.add(element);
  }
  if (entering.size + vanished.length > MOST_ANIMATED) return;
  const starts = shown.map((element) => {
    const holder = around(element.parentElement, "[data-key]");
    const own = offsets.get(element);
    const carried = offsets.get(holder) ?? { x: 0, y: 0 };
    if (!own) return () => entering.has(holder) || enter(element);
    const offset = inOwnUnits(element, own.x - carried.x, own.y - carried.y);
    const moved = Math.hypot(own.x - carried.x, own.y - carried.y) > 2;
    return () => moved && glide(element, offset);
  });
  for (const start of starts) start();
  vanished.forEach(fade);
}

/**
 * Whether an element is still on its way to the same place. If not, its animation is stopped.
 * @param {Element} element
 * @param {Place | undefined} was
 */
function keepsMoving(element, was) {
  const running = element.getAnimations().filter((animation) => !(animation instanceof CSSAnimation));
  if (running.length && was?.element === element && was.pose === poseOf(element)) return true;
  for (const animation of running) animation.cancel();
  return false;
}

/**
 * Where an element comes from, if anywhere. A vanished one that it takes the place of leaves that list.
 * @param {HTMLElement | SVGElement} element
 * @param {Point} here
 * @param {Map<string | undefined, Place>} before
 * @param {Map<string | undefined, Element>} now
 * @param {Place[]} vanished
 */
function startOf(element, here, before, now, vanished) {
  const { key, kin, origin } = element.dataset;
  if (before.has(key)) return before.get(key)?.centre;
  const away = (/** @type {Place} */ place) => Math.hypot(place.centre.x - here.x, place.centre.y - here.y);
  const [nearest] = vanished.filter((place) => kin && place.element.dataset.kin === kin).sort((a, b) => away(a) - away(b));
  if (nearest) {
    vanished.splice(vanished.indexOf(nearest), 1);
    return nearest.centre;
  }
  const source = now.get(origin);
  return before.get(origin)?.centre ?? (source && centreOf(source));
}

/**
 * @param {Element} element
 * @param {number} x In the screen's pixels, as is `y`.
 * @param {number} y
 */
function inOwnUnits(element, x, y) {
  const matrix = element instanceof SVGGElement ? element.getScreenCTM()?.inverse() : null;
  if (matrix) return { x: matrix.a * x + matrix.c * y, y: matrix.b * x + matrix.d * y };
  const zoom = Number(around(element, "#stage")?.style.getPropertyValue("--zoom")) || 1;
  return { x: x / zoom, y: y / zoom };
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Point} from
 */
function glide(element, from) {
  element.animate([from, { x: 0, y: 0 }].map(({ x, y }) => ({ translate: `${x}px ${y}px`, zIndex: 4 })), GLIDE);
  // A shape has no stacking order of its own, so its canvas is raised in case it comes from outside.
  const canvas = element instanceof SVGGElement ? element.ownerSVGElement : null;
  if (canvas && !canvas.dataset.camera) canvas.animate([RAISED, RAISED], GLIDE);
}

/** @param {HTMLElement | SVGElement} element */
function enter(element) {
  const start = ENTRANCES[element.dataset.entrance ?? "pop"];
  const centred = { transformBox: "fill-box", transformOrigin: "center" };
  if (start) element.animate([{ ...start, ...centred }, centred], { duration: 300, easing: "ease-out" });
}

/**
 * A shape lingers where it was. A box cannot, since it would take up room.
 * @param {Place} place
 */
function fade({ element, parent, centre }) {
  if (!(element instanceof SVGGElement) || !parent?.isConnected || element.isConnected) return;
  for (const part of [element, ...within(element, "g")]) {
    for (const name of part.getAttributeNames()) {
      if (/^(data-|aria-|role$|tabindex$)/.test(name)) part.removeAttribute(name);
    }
  }
  element.setAttribute("data-ghost", "");
  element.setAttribute("pointer-events", "none");
  parent.append(element);
  // The parent may since have been reused for something elsewhere.
  const here = centreOf(element);
  if (Math.hypot(here.x - centre.x, here.y - centre.y) > 2) return element.remove();
  element.animate([{ opacity: 1 }, { opacity: 0 }], { duration: 260 }).onfinish = () => element.remove();
}
