// Keeping the lobby's lists of tables up to date.

import { byId, within } from "./dom.js";
import { isNotifying, notifyOfTurn, wireNotifications } from "./notifications.js";

const POLL_MS = 3_000;
/** Out of sight, the lobby asks once in this many times. */
const HIDDEN_POLLS = 5;
const title = document.title;

const dueTables = () => within(document, "[data-turn]");

function showCount() {
  const count = dueTables().length;
  document.title = count ? `(${count}) Your turn · ${title}` : title;
}

/** @type {Map<string, string>} Each list's markup, as the server last sent it. */
const received = new Map();

async function refresh() {
  const response = await fetch("/tables").catch(() => null);
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const known = new Set(dueTables().map((table) => table.dataset.turn));
  for (const list of within(document, "[data-live]")) {
    const name = list.dataset.live ?? "";
    const markup = fresh.querySelector(`[data-live="${name}"]`)?.innerHTML ?? "";
    if (markup !== received.get(name)) replace(list, markup);
    received.set(name, markup);
  }
  showCount();
  for (const table of dueTables().filter((each) => !known.has(each.dataset.turn))) {
    const [game, company] = ["strong", ".company"].map((part) => table.querySelector(part)?.textContent ?? "");
    void notifyOfTurn(table.querySelector("a")?.pathname ?? "/", game, company);
  }
}

/**
 * Change a list, keeping the focus and whatever is unfolded.
 * @param {Element} list
 * @param {string} markup Written by the server, which has escaped all text in it.
 */
function replace(list, markup) {
  const wasOpen = list.querySelector("details[open]") !== null;
  const focused = list.contains(document.activeElement) && document.activeElement?.closest("li")?.querySelector("a")?.pathname;
  list.innerHTML = markup;
  list.querySelector("details")?.toggleAttribute("open", wasOpen);
  if (focused) within(list, `a[href="${focused}"]`)[0]?.focus();
}

export function followTables() {
  for (const list of within(document, "[data-live]")) received.set(list.dataset.live ?? "", list.innerHTML);
  let polls = 0;
  const poll = async () => {
    polls += 1;
    if (!document.hidden || ((isNotifying() || document.querySelector("#open-tables li")) && polls % HIDDEN_POLLS === 0)) await refresh();
    setTimeout(poll, POLL_MS);
  };
  setTimeout(poll, POLL_MS);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  wireNotifications(byId("notify"));
  showCount();
}
