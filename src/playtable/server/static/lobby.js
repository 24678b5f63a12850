// Conveniences for the lobby and its forms, which also work without them.

import { followTables } from "./lobby-tables.js";

/** Show only the seats that the number of players needs. @param {HTMLSelectElement} players */
function followPlayers(players) {
  const update = () => {
    for (const row of document.querySelectorAll("[data-seat]")) {
      row.toggleAttribute("hidden", Number(row.getAttribute("data-seat")) >= Number(players.value));
    }
  };
  players.addEventListener("change", update);
  update();
}

/** Describe each pick, rule out its group for the others, and offer one empty pick. @param {Element} row */
function followPicks(row) {
  const selects = [...row.querySelectorAll("select")];
  const update = () => {
    const firstEmpty = selects.find((select) => !select.value);
    for (const select of selects) {
      const others = selects.filter((other) => other !== select);
      const taken = new Set(others.map((other) => other.selectedOptions[0]?.dataset.group).filter(Boolean));
      for (const option of select.options) option.disabled = !option.selected && taken.has(option.dataset.group);
      select.parentElement?.toggleAttribute("hidden", !select.value && select !== firstEmpty);
      select.nextElementSibling?.replaceChildren(select.selectedOptions[0]?.dataset.text ?? "");
    }
  };
  row.addEventListener("change", update);
  update();
}

/** The server hangs up on a large file, which a browser may show as a lost connection. @param {HTMLInputElement} input */
function refuseLargeFiles(input) {
  const most = Number(input.dataset.mostBytes);
  input.addEventListener("change", () => {
    const isLarge = [...(input.files ?? [])].reduce((sum, file) => sum + file.size, 0) > most;
    input.setCustomValidity(isLarge ? `The file is over the limit of ${most / 1e6} MB for a game.` : "");
    input.reportValidity();
  });
}

/** A second click while a form is on its way would open a second table. */
function sendFormsOnce() {
  document.addEventListener("submit", (event) => {
    if (document.body.ariaBusy === "true") event.preventDefault();
    document.body.ariaBusy = "true";
    setTimeout(() => (document.body.ariaBusy = null), 5000);
  });
  addEventListener("pageshow", () => (document.body.ariaBusy = null));
}

const players = document.querySelector("#players");
if (players instanceof HTMLSelectElement) followPlayers(players);
document.querySelectorAll("[data-option]").forEach(followPicks);
const file = document.querySelector("[data-most-bytes]");
if (file instanceof HTMLInputElement) refuseLargeFiles(file);
if (document.querySelector("[data-live]")) followTables();
sendFormsOnce();
