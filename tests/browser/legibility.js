// Returns what keeps the stage from being read: boxes that scroll, and text that is cut off, broken or tiny.
(mayScroll) => {
  const stage = document.getElementById("stage");
  const faults = new Set();
  const isSeen = (element) => element.checkVisibility({ visibilityProperty: true });
  for (const box of stage.querySelectorAll("div, form")) {
    if (getComputedStyle(box).overflowY === "visible" || !isSeen(box)) continue;
    const isTall = box.scrollHeight > box.clientHeight + 1 && !(mayScroll && getComputedStyle(box).overflowY === "auto");
    if (isTall || box.scrollWidth > box.clientWidth + 1) faults.add(`scrolls: ${box.className}`);
  }
  const scene = stage.querySelector(".pt-scene");
  const zoom = scene.getBoundingClientRect().width / scene.offsetWidth;
  const walker = document.createTreeWalker(stage, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [node, owner] = [walker.currentNode, walker.currentNode.parentElement];
    if (!node.data.trim() || !isSeen(owner)) continue;
    const size = parseFloat(getComputedStyle(owner).fontSize);
    if (owner instanceof SVGElement) {
      const { a, b } = owner.getScreenCTM();
      if (size * Math.hypot(a, b) < 6.5) faults.add(`tiny: ${node.data}`);
      if (node.data.endsWith("…")) faults.add(`cut short: ${node.data}`);
      continue;
    }
    if (size * zoom < 8.5) faults.add(`tiny: ${node.data}`);
    const frame = (owner.closest('[data-style*="background"], button') ?? stage).getBoundingClientRect();
    for (const word of node.data.matchAll(/\p{L}+/gu)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const [line, next] = range.getClientRects();
      const isOutside = line.left < frame.left - 1 || line.right > frame.right + 1;
      const isBelow = !mayScroll && (line.top < frame.top - 2 || line.bottom > frame.bottom + 2);
      if (next) faults.add(`broken: ${word[0]}`);
      else if (isOutside || isBelow) faults.add(`clipped: ${word[0]}`);
    }
  }
  return [...faults];
}
