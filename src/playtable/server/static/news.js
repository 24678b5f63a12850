// The strip above the scene, which tells what has happened since this person's last action.

import { around, byId, make } from "./dom.js";
import { entries } from "./side.js";
import { explainTerms } from "./terms.js";
import { toast } from "./toast.js";

/** @import { Frame } from "./protocol.js" */

const MOST_LINES = 40;
const strip = byId("news");
const text = byId("news-text");
const more = byId("news-more");
let written = "";

function showLatest() {
  text.scrollTop = text.scrollHeight;
  more.hidden = more.ariaExpanded !== "true" && text.scrollHeight <= text.clientHeight + 1;
}
new ResizeObserver(showLatest).observe(text);

strip.addEventListener("click", (event) => {
  if (!around(event.target, ".term") && !more.hidden) more.ariaExpanded = String(more.ariaExpanded !== "true");
});

/**
 * A player reads from their own last action on, a spectator the last round, and a replay its one step.
 * @param {Frame} frame
 */
function newsOf(frame) {
  const end = entries.findLastIndex((entry) => entry.step <= frame.shown) + 1;
  const past = entries.slice(Math.max(0, end - MOST_LINES), end);
  let first = past.findLast((entry) => entry.seat === frame.seat)?.step ?? 0;
  if (frame.seat === null) first = frame.shown - frame.seats.length + 1;
  if (frame.shown < frame.step) first = frame.shown;
  return past.filter((entry) => entry.step >= first);
}

/** @param {Frame} frame */
export function showNews(frame) {
  strip.hidden = frame.picture?.narrates ?? true;
  // A scene knows nothing of the clock, so a time-out is told even where the scene tells the rest.
  const timeOut = frame.log.entries.findLast((entry) => entry.seat === undefined && entry.step === frame.step);
  if (strip.hidden && timeOut) toast(timeOut.text);
  const news = newsOf(frame);
  const wording = JSON.stringify(news);
  if (wording === written) return;
  written = wording;
  const latest = news.at(-1)?.step;
  const lines = news.map((entry) => explainTerms(make("span", entry.step === latest ? "latest" : "", `${entry.text} `)));
  text.replaceChildren(...lines);
  if (news.length && news[0].step === frame.shown) more.ariaExpanded = "false";
  showLatest();
}
