// The banners about the rules, the bots and the server.

import { byId } from "./dom.js";

/** @import { Frame } from "./protocol.js" */
/** @import { Sitting } from "./sitting.js" */

/** @type {string | null} A notice that the person has closed. */
let dismissed = null;

/**
 * @param {string | null} text
 * @param {string} kind `success`, `waiting` or `error`.
 */
export function showNotice(text, kind = "error") {
  const [headline, ...rest] = (text ?? "").split("\n\n");
  const isTrace = rest.length === 0 && headline.includes("\n");
  byId("notice").hidden = !text;
  byId("notice").dataset.kind = kind;
  for (const [id, words] of [["notice-text", isTrace ? "" : headline], ["notice-trace", isTrace ? headline : rest.join("\n\n")]]) {
    byId(id).hidden = !words;
    if (byId(id).textContent !== words) byId(id).textContent = words;
  }
}

/**
 * @param {Frame} frame
 * @param {Sitting} sitting
 */
export function showNotices(frame, sitting) {
  const text = frame.fault ?? frame.notice;
  const key = `${text} ${frame.watching ? frame.version : ""}`;
  const mayClose = !frame.fault && (frame.notice_kind === "success" || !frame.watching);
  showNotice(mayClose && dismissed === key ? null : text, frame.fault ? "error" : (frame.notice_kind ?? "error"));
  byId("close-notice").hidden = !mayClose;
  byId("close-notice").onclick = () => {
    dismissed = key;
    showNotice(null);
  };
  const branch = byId("branch");
  branch.hidden = frame.playable === null;
  branch.textContent = `Try the new rules at a new table, ${frame.playable ? `from action ${frame.playable}` : "from the start"}`;
  branch.onclick = async () => {
    const address = (await sitting.ask({ type: "rewind", step: frame.playable }))?.url;
    if (address) location.assign(address);
  };
  byId("waiting").hidden = !frame.waiting;
  byId("bots").hidden = !frame.bots;
  if (byId("bots").textContent !== (frame.bots ?? "")) byId("bots").textContent = frame.bots;
}
