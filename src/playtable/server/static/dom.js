// Finding and making elements.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page lacks #${id}.`);
  return /** @type {T} */ (/** @type {Element} */ (found));
}

/**
 * Strings among the content become text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(Node | string)} content
 */
export function make(tag, className, ...content) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

/**
 * The nearest element that matches, from an event's target outward.
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | SVGElement | null}
 */
export function around(target, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {(HTMLElement | SVGElement)[]}
 */
export function within(root, selector) {
  return /** @type {(HTMLElement | SVGElement)[]} */ ([...root.querySelectorAll(selector)]);
}

/** @param {Element} element */
export function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * Whether a key press belongs to the browser, a form or a dialog of the page, and not to the game.
 * @param {KeyboardEvent} event
 */
export function isSpokenFor(event) {
  const inForm = around(event.target, "input, textarea, select") !== null;
  return inForm || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]") !== null;
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
