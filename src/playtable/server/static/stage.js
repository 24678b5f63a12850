// The scene on the page: showing each new picture, and turning clicks and keys into orders.

import { Camera } from "./camera.js";
import { around, byId, isSpokenFor, within } from "./dom.js";
import { followDrags } from "./dragging.js";
import { Fitting } from "./fit.js";
import { ARROWS, keepingFocus, moveFocus } from "./focus.js";
import { followGestures } from "./gestures.js";
import { finderOf } from "./intents.js";
import { morph } from "./morph.js";
import { animated } from "./motion.js";
import { Pointing } from "./pointing.js";
import { isMeant, isRepeat, pictureChanged } from "./presses.js";
import { confirmed } from "./sharing.js";

/** @import { Order, Picture } from "./protocol.js" */
/** @import { Sitting } from "./sitting.js" */

/**
 * A click or a key that waits for the next picture.
 * @typedef {object} Intent
 * @property {() => Order | null} find What it does in the picture on show.
 * @property {Order | null} seen What it did in the picture that the person saw.
 * @property {string} position
 * @property {boolean} followsSelecting Whether that picture lacked only the person's own selection.
 * @property {number} at
 */

/** How long after a turn of a dial the scene changes without animation, which would lag behind. */
const DIAL_REST_MS = 400;
/** After this long, a person has given up on a move that waited for a picture. */
const PATIENCE_MS = 4_000;
const MOST_WAITING = 8;

/** @type {(element: HTMLElement | SVGElement | null) => Order | null} */
const orderOf = (element) => JSON.parse(element?.dataset.click ?? "null");
/** @type {(order: Order | null) => boolean} */
const isAction = (order) => order?.play !== undefined || order?.undo === true;

export class Stage {
  element = byId("stage");
  #camera = new Camera();
  #fitting = new Fitting(this.element);
  #pointing = new Pointing(this.element);
  /** @type {Picture | null} */
  #picture = null;
  #dialled = -Infinity;
  /** @type {Intent[]} */
  #waiting = [];
  #isSelecting = false;
  /** @type {{then: Record<string, Order>, position: string} | null} What a selection leads to, until its picture comes. */
  #foreseen = null;
  /** @type {{action: string, position: string} | null} */
  #hint = null;
  #sitting;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
    followGestures(this.element, this.#camera, (name, steps) => {
      this.#dialled = performance.now();
      sitting.turnDial(name, steps);
    });
    followDrags(this.element, (target, point) => this.#press(target, point));
    addEventListener("click", (event) => this.#click(event));
    this.element.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      this.#intend(() => ({ select: {} }));
    });
    document.addEventListener("keydown", (event) => isSpokenFor(event) || this.#key(event));
  }

  /** Which step is on show, and to whom. */
  get #position() {
    const frame = this.#sitting.frame;
    return `${frame?.shown} ${frame?.seat}`;
  }

  /** @param {Picture} picture */
  show(picture) {
    const isSame = picture.html === this.#picture?.html && !this.element.querySelector("[data-foreseen]");
    this.#picture = picture;
    morph(byId("game-menu"), picture.menu);
    const stage = this.element;
    const redraw = () => {
      morph(stage, picture.html);
      this.#fitting.fit(picture.fit_width);
      this.#camera.attach(stage.querySelector("svg[data-camera]"));
    };
    if (!isSame) {
      const isDialling = performance.now() - this.#dialled < DIAL_REST_MS;
      this.#pointing.during(() => keepingFocus(stage, isDialling ? redraw : () => animated(stage, redraw)));
      pictureChanged();
    }
    if (this.#hint?.position !== this.#position) this.#hint = null;
    const hinted = this.#hint ? within(stage, `[data-play="${CSS.escape(this.#hint.action)}"]`) : [];
    for (const each of hinted) each.classList.add("pt-hinted");
    if (this.#foreseen?.position !== this.#position || !this.#sitting.isStale) this.#foreseen = null;
    this.#showForeseen();
    for (const { find } of this.#waiting) find(); // Marks what they will select.
  }

  /** Mark the targets of the last selection and give them their clicks, ahead of the picture that will. */
  #showForeseen() {
    const then = this.#foreseen?.then ?? {};
    this.element.toggleAttribute("data-foreseeing", this.#foreseen !== null);
    for (const each of within(this.element, this.#foreseen ? "[data-spot]" : "[data-foreseen]")) {
      const order = Object.hasOwn(then, each.dataset.spot ?? "") ? then[each.dataset.spot ?? ""] : null;
      if (!order && !each.hasAttribute("data-foreseen")) continue;
      each.dataset.foreseen = order ? "target" : "spent";
      for (const name of ["data-click", "data-play", "disabled"]) each.removeAttribute(name);
      if (order) each.dataset.click = JSON.stringify(order);
      if (order?.play !== undefined) each.dataset.play = order.play;
    }
  }

  /** Take the clicks that waited, now that the picture is up to date. */
  ready() {
    this.#isSelecting = false;
    while (this.#waiting.length && !this.#sitting.isStale) {
      const { find, seen, position, followsSelecting, at } = /** @type {Intent} */ (this.#waiting.shift());
      const order = find();
      const isAsSeen = order?.play === seen?.play && order?.undo === seen?.undo;
      const isFresh = position === this.#position && performance.now() - at < PATIENCE_MS;
      if (order && (!(isAction(order) || isAction(seen)) || (isFresh && (isAsSeen || followsSelecting)))) void this.obey(order);
    }
    if (!this.#sitting.isStale) this.#unmark();
  }

  /**
   * Outline an action for as long as this position lasts. The scene is told, so that it can bring it into view.
   * @param {string} action
   */
  pointOut(action) {
    this.#hint = { action, position: this.#position };
    void this.obey({ select: action.length <= 200 ? { hint: action } : {} });
  }

  /**
   * Play an action as the scene would, with its warning and what it remembers.
   * @param {string} action
   */
  play(action) {
    const [element] = within(this.element, `[data-play="${CSS.escape(action)}"]`);
    const { warning, remember } = orderOf(element ?? null) ?? {};
    this.#intend(() => ({ play: action, warning, remember }));
  }

  /** @param {Order} order */
  async obey(order) {
    if (!byId("curtain").hidden) return;
    const position = this.#position;
    if (order.warning && !((await confirmed("Are you sure?", order.warning, "Go ahead")) && position === this.#position)) return;
    this.#isSelecting = order.select !== undefined && !isAction(order);
    this.#foreseen = order.then ? { then: order.then, position } : null;
    this.#showForeseen();
    this.#sitting.obey(order);
  }

  /** @param {() => Order | null} find */
  #intend(find) {
    const seen = find();
    if (!this.#sitting.isStale) return void (seen && this.obey(seen));
    const intent = { find, seen, position: this.#position, followsSelecting: this.#isSelecting, at: performance.now() };
    if (this.#waiting.length < MOST_WAITING) this.#waiting.push(intent);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const { target, clientX: x, clientY: y } = event;
    const control = around(target, "[data-click]");
    // A finger has no other way to ask what a word means, so that makes no move.
    const isAsking = this.#pointing.isByTouch && around(target, ".term") && control?.matches("[data-play]:not(button)");
    if (!(target instanceof Element) || isAsking || !isMeant(target)) return;
    if (this.element.contains(target)) return this.#press(target, event.detail ? { x, y } : null);
    if (!control) return;
    control.closest("dialog")?.close();
    const order = orderOf(control);
    if (order?.play !== undefined && control.closest("#move-list")) this.play(order.play);
    else this.#intend(() => order);
  }

  /**
   * @param {Element} target
   * @param {{x: number, y: number} | null} point
   */
  #press(target, point) {
    const pressed = around(target, "[data-click]");
    const foreseen = pressed?.dataset.foreseen === "target" && !this.#waiting.length ? orderOf(pressed) : null;
    if (pressed && foreseen) {
      if (!isAction(foreseen)) mark(pressed);
      return void this.obey(foreseen);
    }
    const find = this.#sitting.isStale ? finderOf(this.element, target, point) : () => pressed;
    this.#intend(() => {
      const element = find();
      const order = orderOf(element);
      if (element && order?.select && !isAction(order)) mark(element);
      return order;
    });
  }

  #unmark() {
    for (const each of within(this.element, "[data-pending]")) each.removeAttribute("data-pending");
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const name = event.key.toLowerCase();
    const focused = around(event.target, "[data-click]");
    const isAgain = event.repeat || isRepeat();
    if (Object.hasOwn(this.#picture?.keys ?? {}, name)) {
      this.#intend(() => {
        const order = this.#picture?.keys[name] ?? null;
        return isAgain && isAction(order) ? null : order;
      });
    } else if (event.key === "Escape") {
      const [close] = within(this.element, ".pt-close");
      if (close) this.#press(close, null);
      else byId("menu", HTMLDialogElement).showModal();
    } else if (event.key === "Backspace") {
      this.#intend(() => ({ select: {} }));
    } else if (event.key in ARROWS && !around(event.target, "#side")) {
      moveFocus(this.element, event.key);
    } else if ((event.key === "Enter" || event.key === " ") && focused) {
      if (!event.repeat && isMeant(focused)) this.#press(focused, null);
    } else {
      return;
    }
    event.preventDefault();
  }
}

/**
 * Show a pick, or its taking back, at once. The next picture brings what follows from it.
 * @param {HTMLElement | SVGElement} element
 */
function mark(element) {
  if (!element.matches("button")) element.dataset.pending = element.getAttribute("aria-pressed") === "true" ? "dropped" : "picked";
}
