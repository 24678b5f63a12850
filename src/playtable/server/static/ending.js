// The bar under a finished game: its replay, record, rating and rematch. A designer has it throughout.

import { byId } from "./dom.js";
import { deliberate } from "./presses.js";
import { voiceOf } from "./talk.js";
import { toast } from "./toast.js";

/** @import { Frame } from "./protocol.js" */
/** @import { Sitting } from "./sitting.js" */

const slider = byId("slider", HTMLInputElement);
const feedback = byId("feedback", HTMLDialogElement);

/** @param {Sitting} sitting */
export function wireEnding(sitting) {
  /** @param {number} step */
  const goTo = (step) => {
    slider.valueAsNumber = step;
    sitting.step = step >= Number(slider.max) ? null : slider.valueAsNumber;
    sitting.look();
  };
  slider.oninput = () => goTo(slider.valueAsNumber);
  byId("back").onclick = () => goTo(slider.valueAsNumber - 1);
  byId("forward").onclick = () => goTo(slider.valueAsNumber + 1);
  byId("rewind").onclick = async () => {
    const reply = await sitting.ask({ type: "rewind", step: sitting.step });
    if (reply?.url) location.assign(reply.url);
    else if (reply) goTo(Number(slider.max));
  };
  byId("rematch").onclick = deliberate(async () => {
    const address = sitting.frame?.rematch ?? (await sitting.ask({ type: "rematch" }))?.url;
    if (address) location.assign(address);
  });
  byId("rate").onclick = () => feedback.showModal();
  const form = byId("feedback-form", HTMLFormElement);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const answers = new FormData(form);
    const opinion = { rating: Number(answers.get("rating")), comment: answers.get("comment") };
    feedback.close();
    if (await sitting.ask({ type: "feedback", seat: sitting.frame && voiceOf(sitting.frame), ...opinion })) toast("Thank you.");
  };
}

/**
 * @param {Frame} frame
 * @param {Sitting} sitting
 */
export function showEnding(frame, sitting) {
  const isOver = frame.result !== null || frame.fault !== null;
  const isSeated = frame.seating.own.length > 0;
  const mayRate = !frame.rated && (frame.seating.lost !== null || (isSeated && frame.result !== null));
  byId("ending").hidden = !isOver && !frame.watching && !mayRate;
  byId("replay").hidden = frame.result === null && !frame.watching;
  slider.max = String(frame.step);
  slider.valueAsNumber = sitting.step ?? frame.step;
  byId("place").textContent = `${frame.shown} of ${frame.step}`;
  byId("rewind").hidden = !frame.watching || frame.shown === frame.step;
  byId("rate").hidden = !mayRate;
  byId("rematch").hidden = !isOver || !(isSeated || frame.rematch);
  byId("rematch").textContent = !frame.rematch ? "Rematch" : isSeated ? "Join the rematch" : "Watch the rematch";
  const download = byId("download", HTMLAnchorElement);
  download.hidden = !frame.record;
  download.href = frame.record ?? "";
}
