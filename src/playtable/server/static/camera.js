// The view onto a canvas that can be panned and zoomed, and the keys and window edges that move it.

import { byId, isSpokenFor, reducedMotion } from "./dom.js";

/** @typedef {[number, number]} Point */
/** @typedef {{size: Point, focus: Point | null, cue: string | number, zoom: number}} Setting */

/** @type {Record<string, Point>} By place on the keyboard, so that other layouts get the same cluster. */
const KEYS = { KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0] };
const PIXELS_A_SECOND = 600;
const GLIDE_MS = 250;
const EDGE_PIXELS = 8;
const EDGE_DELAY_MS = 150;
const LEAST_ZOOM = 0.5;
const MOST_ZOOM = 12;
/** The focus is kept within this share of the way from the view's centre to its edge. */
const COMFORT = 0.7;

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export class Camera {
  /** @type {SVGSVGElement | null} */
  canvas = null;
  /** @type {Setting | null} */
  #setting = null;
  /** @type {Point} */
  #centre = [0, 0];
  #zoom = 1;
  #hasStrayed = false;
  /** @type {{point: Point, due: number} | null} What the view is gliding to. */
  #goal = null;
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {Point} */
  #edge = [0, 0];
  #edgeSince = 0;
  /** @type {number | null} When the last tick was, while anything moves. */
  #ticked = null;

  constructor() {
    byId("recentre").onclick = () => this.recentre();
    addEventListener("keydown", (event) => event.key === "Home" && !isSpokenFor(event) && this.recentre());
    addEventListener("keydown", (event) => {
      if (!this.canvas || !(event.code in KEYS) || isSpokenFor(event) || event.defaultPrevented) return;
      // A tap too short to span a frame still moves the view.
      if (!event.repeat) this.pan(KEYS[event.code][0] * 12, KEYS[event.code][1] * 12);
      this.#held.add(event.code);
      this.#wake();
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("pointermove", (event) => this.#watchEdges(event));
    document.documentElement.addEventListener("pointerleave", () => (this.#edge = [0, 0]));
    addEventListener("blur", () => {
      this.#held.clear();
      this.#edge = [0, 0];
    });
  }

  /** @param {SVGSVGElement | null} canvas The scene's, after each change. */
  attach(canvas) {
    this.canvas = canvas;
    byId("camera-keys").hidden = !canvas;
    if (!canvas) return void (byId("recentre").hidden = true);
    const old = this.#setting;
    const setting = /** @type {Setting} */ (JSON.parse(canvas.dataset.camera ?? ""));
    this.#setting = setting;
    const isNew = !old || String(old.size) !== String(setting.size) || old.zoom !== setting.zoom;
    if (isNew) {
      this.#centre = [setting.size[0] / 2, setting.size[1] / 2];
      this.#zoom = setting.zoom;
    }
    this.#apply();
    if (!setting.focus || (!isNew && old.cue === setting.cue)) return;
    if (isNew || reducedMotion.matches) return this.#approach(setting.focus, 1);
    this.#goal = { point: setting.focus, due: performance.now() + GLIDE_MS };
    this.#wake();
  }

  /** Go back to the view that the scene began with. */
  recentre() {
    if (!this.#setting) return;
    const { size, zoom, focus } = this.#setting;
    [this.#goal, this.#centre, this.#zoom] = [null, [size[0] / 2, size[1] / 2], zoom];
    this.#hasStrayed = false;
    if (focus) this.#approach(focus, 1);
    else this.#apply();
  }

  /**
   * @param {number} x In the screen's pixels, as is `y`.
   * @param {number} y
   */
  pan(x, y) {
    this.#goal = null;
    this.#hasStrayed = true;
    const scale = this.#scale();
    this.#centre = [this.#centre[0] + x / scale, this.#centre[1] + y / scale];
    this.#apply();
  }

  /**
   * Zoom, keeping still what is at a point of the screen.
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   */
  zoom(factor, x, y) {
    const box = this.canvas?.getBoundingClientRect();
    if (!box) return;
    const zoom = clamp(this.#zoom * factor, LEAST_ZOOM, MOST_ZOOM);
    const share = zoom / this.#zoom - 1;
    this.#zoom = zoom;
    this.pan((x - box.x - box.width / 2) * share, (y - box.y - box.height / 2) * share);
  }

  /** Pixels to a unit of the canvas. */
  #scale() {
    if (!this.canvas || !this.#setting) return 1;
    const { width, height } = this.canvas.getBoundingClientRect();
    return Math.min(width / this.#setting.size[0], height / this.#setting.size[1]) * this.#zoom || 1;
  }

  #apply() {
    if (!this.#setting) return;
    const [across, down] = this.#setting.size;
    const [x, y] = (this.#centre = [clamp(this.#centre[0], 0, across), clamp(this.#centre[1], 0, down)]);
    const [width, height] = [across / this.#zoom, down / this.#zoom];
    this.canvas?.setAttribute("viewBox", [x - width / 2, y - height / 2, width, height].map((n) => +n.toFixed(2)).join(" "));
    const button = byId("recentre");
    button.hidden = !this.#hasStrayed;
    const box = this.#hasStrayed && this.canvas?.getBoundingClientRect();
    if (box) Object.assign(button.style, { left: `${box.left + 6}px`, top: `${box.top + 6}px` });
  }

  /**
   * Go a share of the way to where a point is comfortably in view, without leaving the canvas for it.
   * @param {Point} point
   * @param {number} share
   */
  #approach(point, share) {
    if (!this.canvas || !this.#setting) return;
    const { width, height } = this.canvas.getBoundingClientRect();
    const scale = this.#scale();
    for (const [axis, half] of [width / scale / 2, height / scale / 2].entries()) {
      const size = this.#setting.size[axis];
      const near = clamp(this.#centre[axis], point[axis] - half * COMFORT, point[axis] + half * COMFORT);
      const goal = 2 * half >= size ? size / 2 : clamp(near, half, size - half);
      this.#centre[axis] += (goal - this.#centre[axis]) * share;
    }
    this.#apply();
  }

  /** @param {PointerEvent} event */
  #watchEdges({ pointerType, buttons, clientX, clientY }) {
    if (pointerType !== "mouse" || !this.canvas) return;
    /** @type {(place: number, length: number) => number} */
    const side = (place, length) => (buttons ? 0 : Number(place >= length - EDGE_PIXELS) - Number(place < EDGE_PIXELS));
    if (!this.#edge.some(Boolean)) this.#edgeSince = performance.now();
    this.#edge = [side(clientX, innerWidth), side(clientY, innerHeight)];
    if (this.#edge.some(Boolean)) this.#wake();
  }

  #wake() {
    if (this.#ticked !== null) return;
    this.#ticked = performance.now();
    requestAnimationFrame(() => this.#tick());
  }

  #tick() {
    const now = performance.now();
    const seconds = Math.min(0.1, (now - (this.#ticked ?? now)) / 1000);
    this.#ticked = null;
    const pushes = [...this.#held].map((code) => KEYS[code]);
    if (now - this.#edgeSince > EDGE_DELAY_MS && !document.querySelector("dialog[open]")) pushes.push(this.#edge);
    for (const [x, y] of pushes) {
      if (x || y) this.pan(x * PIXELS_A_SECOND * seconds, y * PIXELS_A_SECOND * seconds);
    }
    if (this.#goal) {
      const left = (this.#goal.due - now) / 1000;
      this.#approach(this.#goal.point, left <= seconds ? 1 : seconds / left);
      if (left <= seconds) this.#goal = null;
    }
    if (this.canvas && (this.#held.size || this.#goal || this.#edge.some(Boolean))) this.#wake();
  }
}
