// Returns a point on something that is marked, as a person would pick it, or on the tab that has something.
([wanted, share]) => {
  const all = (selector) => [...document.querySelectorAll(`#stage :is(${selector})`)];
  const marked = all("[data-play], [data-click].pt-legal, [data-click]:has(.pt-legal), button[data-click]");
  const forward = marked.filter((each) => !/^(Cancel|Back)$/.test(each.textContent));
  const tiers = [
    all(".pt-primary[data-click]"),
    forward.filter((each) => new RegExp(wanted).test(each.dataset.play ?? "")),
    forward.filter((each) => !each.matches("button[data-play]") || share > 0.7),
    forward,
    all(".pt-dot"),
  ];
  for (const tier of tiers) {
    const first = Math.floor(share * tier.length);
    for (const each of [...tier.slice(first), ...tier.slice(0, first)]) {
      if (!each.checkVisibility({ visibilityProperty: true })) continue;
      if (!each.closest("svg[data-camera]")) each.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = each.getBoundingClientRect();
      if (each.contains(document.elementFromPoint(x + width / 2, y + height / 2))) return [x + width / 2, y + height / 2];
    }
  }
  return null;
}
