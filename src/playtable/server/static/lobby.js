// Conveniences for the lobby's forms, which also work without them.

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
sendFormsOnce();
