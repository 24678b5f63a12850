// Putting together a picture that the server sent as a change to the one before. See `workers/patches.py`.

/** @import { Picture } from "./protocol.js" */

/**
 * @param {(Picture & {patch?: (string | [number, number])[]}) | "same" | null} sent
 * @param {Picture | null} before
 * @returns {Picture | null}
 */
export function wholePicture(sent, before) {
  if (sent === "same") return before;
  if (!sent?.patch) return sent;
  const old = before?.html ?? "";
  // The server counts code points, and a string counts an emoji as two.
  const points = /[\ud800-\udfff]/.test(old) ? [...old] : null;
  /** @type {(run: [number, number]) => string} */
  const copied = ([start, length]) => points?.slice(start, start + length).join("") ?? old.slice(start, start + length);
  return { ...sent, html: sent.patch.map((part) => (typeof part === "string" ? part : copied(part))).join("") };
}
