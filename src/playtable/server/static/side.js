// The panel beside the scene, with the log and the rules.

import { byId, make } from "./dom.js";
import { badge } from "./header.js";

/** @import { Entry, Frame } from "./protocol.js" */

const roomy = matchMedia("(min-width: 1100px)");
const log = byId("log");
/** @type {Entry[]} */
const entries = [];
/** What the lines on the page were written with, so that a new name writes them again. */
let written = "";

/** @param {"log" | "rules" | null} tab */
export function openSide(tab) {
  byId("side").hidden = tab === null;
  byId("show-log").ariaExpanded = String(tab !== null);
  for (const name of ["log", "rules"]) {
    byId(name).hidden = name !== tab;
    byId(`tab-${name}`).ariaPressed = String(name === tab);
  }
  log.scrollTop = log.scrollHeight;
}

byId("show-log").onclick = () => openSide(byId("side").hidden || log.hidden ? "log" : null);
byId("tab-log").onclick = () => openSide("log");
byId("tab-rules").onclick = () => openSide("rules");
byId("hide-side").onclick = () => openSide(null);

/**
 * Rules that do not name their seats write "seat 0", which means nothing to the players.
 * @param {Frame} frame
 * @param {string} text
 */
function withNames(frame, text) {
  return text.replace(/\bseat \d+\b/g, (role) => frame.seats.find((seat) => seat.role === role)?.name ?? role);
}

/**
 * @param {Frame} frame
 * @param {Entry} entry
 */
function line(frame, { text, seat, action }) {
  if (seat === undefined) return make("li", "", withNames(frame, text ?? ""));
  const name = make("b", "", frame.seats[seat].name);
  return make("li", "action", badge(frame, seat), name, " ", action ?? make("i", "", "chooses in secret"));
}

/** @param {Frame} frame */
export function showLog(frame) {
  const isFirst = written === "";
  if (isFirst && roomy.matches && frame.picture?.log_open) openSide("log");
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  entries.length = Math.min(entries.length, frame.log.from);
  const style = JSON.stringify([frame.seats.map((seat) => seat.name), frame.picture?.colours]);
  const kept = style === written ? entries.length : 0;
  written = style;
  for (const entry of frame.log.entries) entries.push(entry);
  while (log.children.length > kept) log.lastElementChild?.remove();
  for (const entry of entries.slice(kept)) log.append(line(frame, entry));

  const firstLater = entries.findIndex((entry) => entry.step > frame.shown);
  if (firstLater >= 0 || log.querySelector(".later")) {
    [...log.children].forEach((item, index) => item.classList.toggle("later", firstLater >= 0 && index >= firstLater));
    log.children[(firstLater < 0 ? entries.length : firstLater) - 1]?.scrollIntoView({ block: "nearest" });
  } else if (wasAtEnd) {
    log.scrollTop = log.scrollHeight;
  }
  if (!isFirst && frame.log.entries.length) {
    const said = frame.log.entries.slice(-8).map(({ text, seat = 0, action }) => text ?? `${frame.seats[seat].name}: ${action ?? "secret"}.`);
    byId("spoken").textContent = said.join(" ");
  }
}
