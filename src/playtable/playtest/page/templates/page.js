// Sorting the tables, and stepping through the games. The page reads well without either.

for (const table of document.querySelectorAll("table.figures:not(.beside)")) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const button = Object.assign(document.createElement("button"), { type: "button" });
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const rising = heading.ariaSort ? heading.ariaSort === "descending" : column === 0;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.ariaSort = rising ? "ascending" : "descending";
      const value = (row) => Number.parseFloat(row.cells[column].dataset.value);
      const name = (row) => row.cells[0].textContent;
      const rows = [...table.tBodies[0].rows].sort((a, b) => {
        const order = column ? value(a) - value(b) : name(a).localeCompare(name(b), "en", { numeric: true });
        return Number.isNaN(order) ? Number.isNaN(value(a)) - Number.isNaN(value(b)) : rising ? order : -order;
      });
      table.tBodies[0].append(...rows);
    });
  });
}

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details:not([open])")) {
    details.open = true;
    addEventListener("afterprint", () => (details.open = false), { once: true });
  }
});

// In a notebook's frame, a link to a section would load the notebook's own address.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector(link.getAttribute("href")).scrollIntoView();
  });
}

const player = document.querySelector(".replays");
if (player) {
  const bytes = Uint8Array.from(atob(document.getElementById("replays").textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { pieces, replays } = await new Response(stream).json();
  const tabs = [...player.querySelectorAll(".tabs button")];
  const [back, forward] = player.querySelectorAll(".controls button");
  const slider = player.querySelector(".controls input");
  const isNarrow = matchMedia("screen and (max-width: 900px)");
  let frames;

  const show = (place) => {
    slider.value = place;
    const [step, told, wide, narrow] = frames[slider.valueAsNumber];
    const runs = isNarrow.matches ? narrow : wide;
    let picture = "";
    for (let at = 0; at < runs.length; at += 2) picture += pieces.slice(runs[at], runs[at] + runs[at + 1]).join("");
    player.querySelector(".stage").innerHTML = picture;
    player.querySelector("output").textContent = `${step} of ${frames.at(-1)[0]}`;
    const items = told.map((line) => Object.assign(document.createElement("li"), { textContent: line }));
    player.querySelector(".told").replaceChildren(...items);
  };
  const pick = (chosen) => {
    frames = replays[chosen];
    tabs.forEach((tab, place) => (tab.ariaPressed = place === chosen));
    player.querySelectorAll(".about").forEach((about, place) => (about.hidden = place !== chosen));
    slider.max = frames.length - 1;
    show(frames.length - 1);
  };

  tabs.forEach((tab, place) => tab.addEventListener("click", () => pick(place)));
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  isNarrow.addEventListener("change", () => show(slider.valueAsNumber));
  back.addEventListener("click", () => show(slider.valueAsNumber - 1));
  forward.addEventListener("click", () => show((slider.valueAsNumber + 1) % frames.length));
  player.querySelectorAll(".tabs, .controls").forEach((part) => (part.hidden = false));
  pick(0);
}
