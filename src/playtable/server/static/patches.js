// Putting together pictures that the server sends as fragments, each only once. See `workers/patches.py`.

/** @import { Picture } from "./protocol.js" */

export class Patching {
  /** @type {string[]} */
  #fragments = [];
  /** @type {Picture | null} */
  #picture = null;

  /**
   * @param {(Picture & {patch: {parts: (string | number)[], trim: boolean}}) | "same" | null} sent
   * @returns {Picture | null}
   */
  whole(sent) {
    if (sent === "same") return this.#picture;
    if (sent === null) return (this.#picture = null);
    const { parts, trim } = sent.patch;
    const shown = parts.map((part) => (typeof part === "string" ? part : this.#fragments[part]));
    this.#fragments = trim ? shown : this.#fragments.concat(parts.filter((part) => typeof part === "string"));
    return (this.#picture = { ...sent, html: shown.join("") });
  }
}
