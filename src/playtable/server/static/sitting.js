// One person's place at a table: what they have selected, and the requests that they make.

import { byId } from "./dom.js";
import { Link } from "./socket.js";
import { clearToast, toast } from "./toast.js";

/** @import { Frame, Notes, Order, Reply } from "./protocol.js" */

const MOST_NOTES = 32;
/** A drag asks for scenes no faster than this. */
const LOOK_GAP_MS = 50;
const narrow = matchMedia("(max-width: 699px)");

/** The stage's size, coarsely, so that few changes of it need a new scene. */
function room() {
  const { clientWidth, clientHeight } = byId("stage");
  return [clientWidth, clientHeight].map((length) => length - (length % 50));
}

/** @returns {Notes} */
function recalled() {
  try {
    return JSON.parse(sessionStorage.getItem(location.pathname) ?? "{}");
  } catch {
    return {}; // Storage may be turned off.
  }
}

export class Sitting {
  /** @type {Frame | null} */
  frame = null;
  /** @type {number | null} With null, the server picks. */
  seat = null;
  /** @type {number | null} The step that a replay is at. */
  step = null;
  /** @type {Notes} */
  #selection = {};
  #memory = recalled();
  #room = "";
  #serial = 0;
  #requests = 0;
  #isActing = false;
  #looked = -Infinity;
  #nextLook = 0;
  #timer = 0;
  /** @type {{name: string, state: string} | null} The click that the scene makes by itself. */
  #automatic = null;
  #link;
  #listener;

  /**
   * @param {string} path
   * @param {{frame(frame: Frame): void, busy(isBusy: boolean): void, ready(): void, linked(isUp: boolean, reason?: string): void, gone(): void}} listener
   */
  constructor(path, listener) {
    this.#listener = listener;
    this.#link = new Link(path, {
      opened: () => this.#sendLook(),
      lost: (reason) => listener.linked(false, reason),
      gone: () => listener.gone(),
      frame: (frame) => this.#receive(frame),
    });
    new ResizeObserver(() => String(room()) === this.#room || this.look()).observe(byId("stage"));
  }

  /** Whether the frame on show is out of date by something that this person has done. */
  get isStale() {
    return this.#isActing || this.frame === null || this.frame.serial < this.#serial;
  }

  /**
   * A refusal is shown, and gives null. With `quietly`, it is returned for the caller to show.
   * @param {object} request
   * @returns {Promise<Reply | null>}
   */
  async ask(request, { quietly = false } = {}) {
    this.#requests += 1;
    this.#listener.busy(true);
    const reply = await this.#link.ask(request);
    this.#requests -= 1;
    if (reply.type === "refused" && !quietly) toast(reply.reason ?? "The server refused that.");
    // The caller goes on first, since it may have more to ask.
    setTimeout(() => this.#settle());
    return reply.type === "done" || quietly ? reply : null;
  }

  look() {
    this.#serial += 1;
    this.#listener.busy(true);
    clearTimeout(this.#nextLook);
    this.#nextLook = setTimeout(() => this.#sendLook(), this.#looked + LOOK_GAP_MS - performance.now());
  }

  /** @param {Order} order */
  obey(order) {
    if (this.#isActing) return;
    const memory = this.#remembering(order.remember ?? {});
    if (order.play !== undefined || order.undo) {
      void this.#act(order, memory);
    } else {
      this.#keep(order.select ?? this.#selection, memory);
      this.look();
    }
  }

  /**
   * @param {string} name
   * @param {number} steps
   */
  turnDial(name, steps) {
    this.obey({ remember: { [name]: (Number(this.#memory[name]) || 0) + steps } });
  }

  /**
   * @param {Order} order
   * @param {Notes} memory
   */
  async #act(order, memory) {
    if (!this.frame) return;
    const { seat, version } = this.frame;
    const selection = order.select ?? {};
    const serial = ++this.#serial;
    clearToast();
    clearTimeout(this.#nextLook);
    this.#isActing = true;
    const move = { type: "move", action: order.play, selection, memory, serial };
    const done = await this.ask({ seat, version, ...(order.undo ? { type: "undo" } : move) });
    this.#isActing = false;
    if (done) this.#keep(selection, memory);
    // A look made meanwhile, as on reconnecting, carried the old selection.
    if (!done || this.frame.serial !== serial || this.#serial !== serial) this.look();
  }

  /** @param {Notes} added */
  #remembering(added) {
    const older = Object.entries(this.#memory).filter(([name]) => !Object.hasOwn(added, name));
    return Object.fromEntries([...older, ...Object.entries(added)].slice(-MOST_NOTES));
  }

  /**
   * @param {Notes} selection
   * @param {Notes} memory
   */
  #keep(selection, memory) {
    this.#selection = selection;
    this.#memory = memory;
    try {
      sessionStorage.setItem(location.pathname, JSON.stringify(memory));
    } catch {
      // Then the memory lasts only until the page is loaded again.
    }
  }

  #sendLook() {
    this.#looked = performance.now();
    const { seat, step } = this;
    const notes = { selection: this.#selection, memory: this.#memory };
    const size = { compact: narrow.matches, room: room() };
    this.#room = String(size.room);
    this.#link.send({ type: "look", seat, step, ...notes, ...size, patches: true, sentences: true, serial: ++this.#serial });
  }

  /** @param {Frame} frame */
  #receive(frame) {
    this.frame = frame;
    this.#listener.linked(true);
    this.#listener.frame(frame);
    this.#settle();
  }

  /** Once the frame is up to date, take the clicks that waited for it, and then the one that its scene makes by itself. */
  #settle() {
    if (!this.isStale) this.#listener.ready();
    const after = this.frame?.picture?.after;
    const name = after ? JSON.stringify([after, after.click.play && this.frame?.step]) : null;
    if (name !== (this.#automatic?.name ?? null)) {
      clearTimeout(this.#timer);
      const automatic = (this.#automatic = name === null ? null : { name, state: "waiting" });
      if (automatic && after) {
        this.#timer = setTimeout(() => {
          automatic.state = "due";
          this.#settle();
        }, after.seconds * 1000);
      }
    }
    // A click that falls due while a picture is on its way waits for it, and is made if that one asks for it too.
    if (after && this.#automatic?.state === "due" && !this.isStale) {
      this.#automatic.state = "made";
      this.obey(after.click);
    }
    const isImminent = after?.seconds === 0 && this.#automatic?.state !== "made";
    this.#listener.busy(this.isStale || this.#requests > 0 || isImminent);
  }
}
