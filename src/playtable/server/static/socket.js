// The link to the server. It reconnects by itself, and repeats every request until it has a reply.

import { Patching } from "./patches.js";

/** @import { Frame, Reply } from "./protocol.js" */

const GONE = 4404;
const TRY_AGAIN = 1013;
const PING_MS = 10_000;
const LONGEST_WAIT_MS = 3_000;
const RETRY_MS = 1_000;

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<string, {message: object, settle: (reply: Reply) => void}>} */
  #waiting = new Map();
  #patching = new Patching();
  #failures = 0;
  #heard = true;
  #retry = 0;
  #address;
  #listener;

  /**
   * @param {string} path
   * @param {{opened(): void, lost(reason: string): void, gone(): void, frame(frame: Frame): void}} listener
   */
  constructor(path, listener) {
    this.#address = new URL(path, location.href.replace(/^http/, "ws"));
    this.#listener = listener;
    this.#connect();
    setInterval(() => this.#ping(), PING_MS);
    addEventListener("online", () => this.#connect());
    document.addEventListener("visibilitychange", () => this.#connect());
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /** @param {object} message Dropped if the link is down. */
  send(message) {
    if (this.isOpen) this.#socket?.send(JSON.stringify(message));
  }

  /**
   * The id lets the server apply a request once, however often it arrives.
   * @param {object} request
   * @returns {Promise<Reply>}
   */
  ask(request) {
    const id = [...crypto.getRandomValues(new Uint32Array(3))].map((word) => word.toString(36)).join("-");
    const message = { ...request, id };
    return new Promise((settle) => {
      this.#waiting.set(id, { message, settle });
      this.send(message);
    });
  }

  #connect() {
    if (this.#socket) return;
    clearTimeout(this.#retry);
    const socket = (this.#socket = new WebSocket(this.#address));
    socket.onopen = () => {
      this.#heard = true;
      this.#listener.opened();
      for (const { message } of this.#waiting.values()) this.send(message);
    };
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = (event) => (event.code === GONE ? this.#listener.gone() : this.#drop(event.code === TRY_AGAIN ? event.reason : ""));
  }

  /** @param {any} message */
  #receive(message) {
    this.#heard = true;
    if (message.type === "frame") {
      this.#failures = 0;
      message.picture = this.#patching.whole(message.picture);
      this.#listener.frame(message);
    } else if (message.code === "unavailable") {
      // The server waits for its database. The request stands, and still counts only once.
      setTimeout(() => this.#repeat(message.id), RETRY_MS);
    } else if (message.id) {
      const request = this.#waiting.get(message.id);
      this.#waiting.delete(message.id);
      request?.settle(message);
    }
  }

  /** @param {string} id */
  #repeat(id) {
    const request = this.#waiting.get(id);
    if (request) this.send(request.message);
  }

  // A phone that changes network leaves a socket that looks open for minutes.
  #ping() {
    if (!this.isOpen) return;
    if (!this.#heard) return this.#drop();
    this.#heard = false;
    this.send({ type: "ping" });
  }

  #drop(reason = "") {
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = this.#socket.onopen = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#listener.lost(reason);
    const wait = Math.min(LONGEST_WAIT_MS, 200 * 1.6 ** this.#failures++) * (0.75 + Math.random() / 2);
    this.#retry = setTimeout(() => this.#connect(), wait);
  }
}
