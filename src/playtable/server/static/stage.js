// The scene on the page: showing each new picture, and turning clicks and keys into orders.

import { Camera } from "./camera.js";
import { around, byId, isSpokenFor, within } from "./dom.js";
import { Fitting } from "./fit.js";
import { ARROWS, keepingFocus, moveFocus } from "./focus.js";
import { followGestures } from "./gestures.js";
import { morph } from "./morph.js";
import { animated } from "./motion.js";
import { Pointing } from "./pointing.js";

/** @import { Order, Picture } from "./protocol.js" */

/** How long after a turn of a dial the scene changes without animation, which would lag behind. */
const DIAL_REST_MS = 400;

export class Stage {
  element = byId("stage");
  #camera = new Camera();
  #fitting = new Fitting(this.element);
  #pointing = new Pointing(this.element);
  /** @type {Picture | null} */
  #picture = null;
  #dialled = -Infinity;
  #obey;

  /**
   * @param {(order: Order) => void} obey
   * @param {(name: string, steps: number) => void} turnDial
   */
  constructor(obey, turnDial) {
    this.#obey = obey;
    followGestures(this.element, this.#camera, (name, steps) => {
      this.#dialled = performance.now();
      turnDial(name, steps);
    });
    addEventListener("click", (event) => this.#press(around(event.target, "[data-click]")));
    this.element.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      obey({ select: {} });
    });
    document.addEventListener("keydown", (event) => isSpokenFor(event) || this.#key(event));
  }

  /** @param {Picture} picture */
  show(picture) {
    const isSame = picture.html === this.#picture?.html;
    this.#picture = picture;
    morph(byId("game-menu"), picture.menu);
    if (isSame) return;
    const stage = this.element;
    const redraw = () => {
      morph(stage, picture.html);
      this.#fitting.fit(picture.fit_width);
      this.#camera.attach(stage.querySelector("svg[data-camera]"));
    };
    const isDialling = performance.now() - this.#dialled < DIAL_REST_MS;
    this.#pointing.during(() => keepingFocus(stage, isDialling ? redraw : () => animated(stage, redraw)));
  }

  /** @param {string} action Outlined until the scene next changes. */
  pointOut(action) {
    for (const each of within(this.element, `[data-play="${CSS.escape(action)}"]`)) each.classList.add("pt-hinted");
  }

  /** @param {HTMLElement | SVGElement | null} element */
  #press(element) {
    if (!element) return;
    element.closest("dialog")?.close();
    this.#obey(JSON.parse(element.dataset.click ?? ""));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const keys = this.#picture?.keys ?? {};
    const name = event.key.toLowerCase();
    const focused = around(event.target, "[data-click]");
    if (Object.hasOwn(keys, name)) {
      const order = keys[name];
      if (order && !(event.repeat && order.play)) this.#obey(order);
    } else if (event.key === "Escape") {
      const [close] = within(this.element, ".pt-close");
      if (close) this.#press(close);
      else byId("menu", HTMLDialogElement).showModal();
    } else if (event.key === "Backspace") {
      this.#obey({ select: {} });
    } else if (event.key in ARROWS && !around(event.target, "#side")) {
      moveFocus(this.element, event.key);
    } else if ((event.key === "Enter" || event.key === " ") && focused) {
      if (!event.repeat) this.#press(focused);
    } else {
      return;
    }
    event.preventDefault();
  }
}
