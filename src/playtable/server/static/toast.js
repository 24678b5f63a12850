// A short message that goes away by itself.

import { byId } from "./dom.js";
import { deliberate } from "./presses.js";

let timer = 0;

export function clearToast() {
  byId("toast").hidden = true;
}

/**
 * @param {string} text
 * @param {{text: string, act(): void}} [offer]
 */
export function toast(text, offer) {
  const button = byId("toast-action");
  byId("toast-text").textContent = text;
  button.hidden = !offer;
  button.textContent = offer?.text ?? "";
  button.onclick = deliberate(() => {
    clearToast();
    offer?.act();
  });
  byId("toast").hidden = false;
  clearTimeout(timer);
  timer = setTimeout(clearToast, offer ? 20_000 : 5_000);
}
