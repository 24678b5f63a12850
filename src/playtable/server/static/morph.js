// Bringing elements into line with new markup, so that focus, scrolling and animations survive.

import { within } from "./dom.js";
import { explainLabels, explainTerms } from "./terms.js";

/**
 * @param {Element} root
 * @param {string} markup Written by the server, which has escaped all text in it.
 */
export function morph(root, markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  for (const each of within(template.content, "[aria-hidden] :is([tabindex], button), [aria-hidden][tabindex]")) {
    each.setAttribute("tabindex", "-1");
  }
  for (const text of within(template.content, ":is(.pt-text, .pt-button):not(:is(.pt-text, .pt-button) *, [aria-hidden])")) {
    explainTerms(text);
    explainLabels(text);
  }
  matchChildren(root, template.content);
}

/** @param {Node} node */
function identity(node) {
  // A gradient is never reused under another id, since WebKit would go on painting with the old one.
  const name = node instanceof Element ? (node.getAttribute("data-key") ?? node.getAttribute("data-part") ?? node.id) : null;
  return `${node.nodeName} ${name ?? ""}`;
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function matchChildren(old, fresh) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const child of [...old.childNodes].reverse()) {
    const name = identity(child);
    spare.get(name)?.push(child) ?? spare.set(name, [child]);
  }
  const pairs = [...fresh.childNodes].map((child) => ({ child, kept: spare.get(identity(child))?.pop() }));
  for (const unused of [...spare.values()].flat()) unused.remove();
  let place = old.firstChild;
  for (const { child, kept } of pairs) {
    if (kept) match(kept, child);
    else if (child instanceof Element) [child, ...within(child, "[data-style]")].forEach(applyStyle);
    if (kept && kept === place) place = kept.nextSibling;
    else old.insertBefore(kept ?? child, place);
  }
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function match(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const restyled = old.getAttribute("data-style") !== fresh.getAttribute("data-style");
  for (const name of old.getAttributeNames()) {
    if (name !== "style" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (restyled) applyStyle(old);
  matchChildren(old, fresh);
}

/**
 * The content security policy bars style attributes in markup, but not styles set by script.
 * @param {Element} element
 */
function applyStyle(element) {
  const rules = element.getAttribute("data-style");
  if (rules !== null || element.hasAttribute("style")) /** @type {HTMLElement} */ (element).style.cssText = rules ?? "";
}
