// For a player who has been away: a notification of their turn, and then what happened since their last.

import { byId, make } from "./dom.js";
import { isMyMove } from "./header.js";
import { notifyOfTurn, wireNotifications } from "./notifications.js";
import { entries } from "./side.js";
import { recall, remember } from "./storage.js";

/** @import { Frame } from "./protocol.js" */

const SEEN = `seen ${location.pathname}`;
/** A glance at another tab is not an absence. */
const AWAY_MS = 30_000;
/** A phone that wakes has to reconnect before it hears what it missed. */
const WAKING_MS = 4_000;
const panel = byId("since");
/** @type {Frame | null} */
let latest = null;
/** When the page last went out of sight. */
let leftAt = 0;
let welcomeUntil = 0;
/** The step of the player's last action, when the panel was shown. */
let shownFor = -1;

/** @param {Frame} frame */
const lastOwnStep = (frame) => entries.findLast((entry) => entry.seat === frame.seat)?.step ?? 0;

/** @param {Frame} frame */
function welcomeBack(frame) {
  const seen = recall(SEEN);
  const own = lastOwnStep(frame);
  const missed = entries.filter((entry) => entry.step > own);
  // At a shared screen, one player's account may hold another's secrets.
  if (frame.seating.own.length !== 1 || !missed.length || (seen === null ? own === 0 : seen >= frame.step)) return;
  byId("since-heading").textContent = own ? "Since your last turn" : "Since the game began";
  byId("since-list").replaceChildren(...missed.map((entry) => make("li", "", entry.text)));
  panel.hidden = false;
  shownFor = own;
}

/** @param {Frame} frame */
export function showReturning(frame) {
  const before = latest;
  latest = frame;
  if (before && isMyMove(frame) && !isMyMove(before)) {
    void notifyOfTurn(location.pathname, document.querySelector("h1")?.textContent ?? "", "The table is waiting for you.");
  }
  if (document.hidden) return;
  if (before?.seat !== frame.seat || performance.now() < welcomeUntil) welcomeBack(frame);
  if (!panel.hidden && (frame.seat === null || lastOwnStep(frame) !== shownFor)) panel.hidden = true;
  remember(SEEN, frame.step);
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden) return void (leftAt = Date.now());
  if (Date.now() - leftAt > AWAY_MS) welcomeUntil = performance.now() + WAKING_MS;
  if (latest) showReturning(latest);
});
byId("close-since").onclick = () => (panel.hidden = true);
wireNotifications(byId("notify"));
