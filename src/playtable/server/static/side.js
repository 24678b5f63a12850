// The panel beside the scene, with the log, the chat and the rules.

import { byId, make } from "./dom.js";
import { badge } from "./header.js";
import { explainTerms } from "./terms.js";

/** @import { Entry, Frame } from "./protocol.js" */

const roomy = matchMedia("(min-width: 1100px)");
const log = byId("log");
/** @type {Entry[]} */
export const entries = [];
/** What the lines on the page were written with, so that new colours write them again. */
let written = "";
/** Whether the log keeps to its end, as it does until somebody scrolls back. */
let isFollowing = true;
let scrolledTo = 0;

function follow() {
  if (isFollowing && !log.querySelector(".later")) log.scrollTop = log.scrollHeight;
  scrolledTo = log.scrollTop;
}
log.onscroll = () => {
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  isFollowing = isAtEnd || (isFollowing && log.scrollTop >= scrolledTo);
  scrolledTo = log.scrollTop;
};
// The bar under a finished game takes room from the log, which would leave the last moves out of sight.
new ResizeObserver(follow).observe(log);

/** @param {"log" | "chat" | "rules" | null} tab */
export function openSide(tab) {
  byId("side").hidden = tab === null;
  byId("show-log").ariaExpanded = String(tab === "log");
  for (const name of ["log", "chat", "rules"]) {
    byId(name).hidden = name !== tab;
    byId(`tab-${name}`).ariaPressed = String(name === tab);
  }
  isFollowing = true;
  follow();
}

byId("show-log").onclick = () => openSide(byId("side").hidden || log.hidden ? "log" : null);
// In a narrow window the panel would cover the table.
roomy.onchange = () => roomy.matches || log.hidden || openSide(null);
byId("tab-log").onclick = () => openSide("log");
byId("tab-rules").onclick = () => openSide("rules");
byId("hide-side").onclick = () => openSide(null);

/**
 * The first line of each step bears the badge of the seat that acted.
 * @param {Frame} frame
 * @param {number} index
 */
function line(frame, index) {
  const { step, seat, text } = entries[index];
  const isFirst = entries[index - 1]?.step !== step || entries[index - 1].seat === undefined;
  return isFirst && typeof seat === "number" ? make("li", "action", badge(frame, seat), text) : make("li", "", text);
}

/** @param {Frame} frame */
export function showLog(frame) {
  const isFirst = written === "";
  if (isFirst && roomy.matches && frame.picture?.log_open) openSide("log");
  entries.length = Math.min(entries.length, frame.log.from);
  const style = JSON.stringify([frame.picture?.colours]);
  const kept = style === written ? entries.length : 0;
  written = style;
  for (const entry of frame.log.entries) entries.push(entry);
  while (log.children.length > kept) log.lastElementChild?.remove();
  for (let index = kept; index < entries.length; index++) log.append(explainTerms(line(frame, index)));

  const firstLater = entries.findIndex((entry) => entry.step > frame.shown);
  if (firstLater >= 0 || log.querySelector(".later")) {
    [...log.children].forEach((item, index) => item.classList.toggle("later", firstLater >= 0 && index >= firstLater));
    log.children[(firstLater < 0 ? entries.length : firstLater) - 1]?.scrollIntoView({ block: "nearest" });
  } else {
    follow();
  }
  if (!isFirst && frame.log.entries.length) {
    const said = frame.log.entries.slice(-8).map(({ text }) => text);
    byId("spoken").textContent = said.join(" ");
  }
}
