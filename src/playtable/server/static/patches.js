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
  const old = (before?.html ?? "").split("<");
  const pieces = sent.patch.map((part) => (typeof part === "string" ? part : old.slice(part[0], part[0] + part[1]).join("<")));
  return { ...sent, html: pieces.join("<") };
}
