// What is shown about the element under the pointer or the focus: its tooltip, description and twins.

import { around, byId, within } from "./dom.js";

const GAP = 8;

export class Pointing {
  /** @type {EventTarget | null} */
  #target = null;
  /** @type {Map<Element, Node[]>} The own content of each text that now describes something. */
  #displaced = new Map();
  #tip = byId("tip");
  #stage;
  /** Whether the last press was a finger's. */
  isByTouch = false;

  /** @param {HTMLElement} stage */
  constructor(stage) {
    this.#stage = stage;
    for (const part of [stage, byId("news"), byId("log")]) {
      part.addEventListener("pointerover", (event) => event.pointerType === "touch" || this.#point(event.target));
      part.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.#point(null));
    }
    stage.addEventListener("focusin", ({ target }) => around(target, ":focus-visible") && this.#point(target));
    stage.addEventListener("focusout", ({ target }) => target === this.#target && this.#point(null));
    // A tap shows a tooltip, and a second tap clears it. What a tap selects, the scene describes itself.
    addEventListener("pointerup", ({ pointerType, target }) => {
      this.isByTouch = pointerType === "touch";
      if (!this.isByTouch) return;
      const tapped = around(target, "[data-tip]:not(button *), [data-about], [data-click]");
      const isMove = tapped?.matches("[data-click]:not([data-tip]), [data-play]");
      this.#point(tapped === this.#target || isMove ? null : tapped);
    });
  }

  /** @param {() => void} change Sees the stage as the server drew it. */
  during(change) {
    const target = this.#target;
    this.#point(null);
    change();
    if (target instanceof Node && target.isConnected) this.#point(target);
  }

  /** @param {EventTarget | null} target */
  #point(target) {
    this.#target = target;
    this.#showTip(around(target, "[data-tip]"));
    this.#describe(around(target, "[data-about]")?.dataset.about);
    const twin = around(target, "[data-twin]")?.dataset.twin;
    for (const each of within(this.#stage, ".pt-twinned")) each.classList.remove("pt-twinned");
    if (twin === undefined) return;
    for (const each of within(this.#stage, `[data-twin="${CSS.escape(twin)}"]`)) each.classList.add("pt-twinned");
  }

  /** @param {string | undefined} about */
  #describe(about) {
    for (const [text, content] of this.#displaced) text.replaceChildren(...content);
    this.#displaced.clear();
    for (const text of about ? within(this.#stage, "[data-describes]") : []) {
      this.#displaced.set(text, [...text.childNodes]);
      text.replaceChildren(about ?? "");
    }
  }

  /** @param {HTMLElement | SVGElement | null} owner */
  #showTip(owner) {
    const tip = this.#tip;
    tip.hidden = !owner;
    if (!owner) return;
    tip.textContent = owner.dataset.tip ?? "";
    tip.style.left = tip.style.top = "0";
    const box = owner.getBoundingClientRect();
    const [width, height] = [tip.offsetWidth, tip.offsetHeight];
    const above = box.top - height - GAP;
    tip.style.left = `${Math.max(GAP, Math.min(box.x + (box.width - width) / 2, innerWidth - width - GAP))}px`;
    tip.style.top = `${above >= GAP ? above : Math.min(box.bottom + GAP, innerHeight - height - GAP)}px`;
  }
}
