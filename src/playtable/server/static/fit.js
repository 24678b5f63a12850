// Scaling a scene that asks for it, so that its board fills the stage without scrolling.

/** Largest first. Below the last, small print cannot be read, so the board scrolls instead. */
const ZOOMS = [2, 1.7, 1.45, 1.25, 1.12, 1, 0.94, 0.88, 0.82, 0.76];

export class Fitting {
  #stage;
  /** @type {number | null} */
  #width = null;
  #choice = 0;

  /** @param {HTMLElement} stage */
  constructor(stage) {
    this.#stage = stage;
    new ResizeObserver(() => this.#shrinkFrom(0)).observe(stage);
  }

  /**
   * A new scene can only lower the zoom, so that the table does not breathe from move to move.
   * @param {number | null} width The least that the scene needs, or null to leave it unscaled.
   */
  fit(width) {
    const first = width === this.#width ? this.#choice : 0;
    this.#width = width;
    this.#shrinkFrom(first);
  }

  /** @param {number} first */
  #shrinkFrom(first) {
    const [stage, width] = [this.#stage, this.#width];
    const board = stage.querySelector(".pt-board");
    if (width === null || !board) return void stage.style.removeProperty("--zoom");
    for (const [choice, zoom] of ZOOMS.entries()) {
      const isLast = choice === ZOOMS.length - 1;
      if (!isLast && (choice < first || zoom * width > stage.clientWidth)) continue;
      this.#choice = choice;
      stage.style.setProperty("--zoom", String(zoom));
      if ([...stage.querySelectorAll(".pt-board, .pt-left, .pt-right")].every((dock) => dock.scrollHeight <= dock.clientHeight + 1)) return;
    }
  }
}
