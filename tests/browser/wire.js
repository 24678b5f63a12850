// Runs before a page's own scripts. It slows or holds the link, and notes each press and each move sent.

window.wire = { delay: 0, isHeld: false, notes: [], keys: {} };
{
  const send = WebSocket.prototype.send;
  const queue = [];
  let isMoving = false;
  new MutationObserver(([{ target }]) => (isMoving &&= target.ariaBusy === "true")).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
  const flush = () => {
    while (!wire.isHeld && queue.length && queue[0].due <= performance.now()) queue.shift().go();
  };
  setInterval(flush, 10);

  WebSocket.prototype.send = function (text) {
    const { type, action, selection } = JSON.parse(text);
    if (type === "move" || type === "undo") {
      isMoving = true;
      wire.notes.push({ sent: action ?? "undo", selection: selection ?? {} });
    }
    if (!this.isHeard) {
      this.isHeard = true;
      this.addEventListener("message", ({ data }) => (wire.keys = JSON.parse(data).picture?.keys ?? wire.keys));
    }
    queue.push({ due: performance.now() + wire.delay, go: () => send.call(this, text) });
    flush();
  };

  const note = (event, place, order) => {
    const isSelecting = document.getElementById("stage")?.ariaBusy === "true" && !isMoving;
    wire.notes.push({ place, at: event.timeStamp, shown: order?.undo ? "undo" : (order?.play ?? null), isSelecting });
  };
  const orderAt = (target) => JSON.parse(target.closest?.("[data-click]")?.dataset.click ?? "null");
  addEventListener("pointerdown", (event) => note(event, `${event.clientX} ${event.clientY}`, orderAt(event.target)), true);
  addEventListener("keydown", (event) => note(event, event.key, event.key === "Enter" ? orderAt(event.target) : wire.keys[event.key]), true);
}
