// Returns a point on something that takes a click, picked by two numbers from 0 to 1, or null if there is nothing.
([kind, which]) => {
  const dialog = document.querySelector("dialog[open]");
  const all = (selector) => [...(dialog ?? document.getElementById("stage")).querySelectorAll(selector)];
  const pointOn = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const points = [0.5, 0.25, 0.75].flatMap((across) => [0.5, 0.25, 0.75].map((down) => [x + across * width, y + down * height].map(Math.round)));
    return points.find((point) => document.elementFromPoint(...point)?.closest("[data-click], button") === element);
  };
  // Most clicks go where the game is led on, so that it ends.
  const wanted = dialog
    ? [dialog.id === "confirm" ? "button" : "[data-close]"]
    : [".pt-primary[data-click]", "[data-play]", "[data-click].pt-legal, [data-click]:has(.pt-legal)", "[data-click]"].slice(Math.floor(kind * kind * 4));
  for (const selector of wanted) {
    const found = all(selector);
    const start = Math.floor(which * found.length);
    for (const element of [...found.slice(start), ...found.slice(0, start)]) {
      element.scrollIntoView({ block: "nearest" });
      const point = pointOn(element);
      if (point) return point;
    }
  }
  return null;
}
