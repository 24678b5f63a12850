// The table's page: joins the server's frames to the parts that show them.

import { byId } from "./dom.js";
import { showEnding, wireEnding } from "./ending.js";
import { isMyMove, showHeader } from "./header.js";
import { showJoining, wireJoining } from "./joining.js";
import { showMenu, wireMenu } from "./menu.js";
import { showNews } from "./news.js";
import { showNotice, showNotices } from "./notices.js";
import { deliberate } from "./presses.js";
import { showReturning } from "./returning.js";
import { showSeats, wireSeats } from "./seats.js";
import { showLog } from "./side.js";
import { Sitting } from "./sitting.js";
import { Stage } from "./stage.js";
import { showTalk, wireTalk } from "./talk.js";
import { clearToast, toast } from "./toast.js";

/** @import { Frame } from "./protocol.js" */

const curtain = byId("curtain");
const hint = byId("hint", HTMLButtonElement);
const undo = byId("undo", HTMLButtonElement);
/** @type {number | null} The seat of the last frame. */
let lastSeat = null;
/** @type {number | undefined} The version of the table that a hint was last given for. */
let hinted;

const sitting = new Sitting(byId("table").dataset.socket ?? "", {
  frame: show,
  busy: (isBusy) => (stage.element.ariaBusy = String(isBusy)),
  ready: () => stage.ready(),
  linked: (isUp, reason) => {
    byId("offline").hidden = isUp;
    if (!isUp) byId("offline").textContent = `${reason || "The connection is lost."} Reconnecting…`;
  },
  gone: () => showNotice("This table is no longer here."),
});
const stage = new Stage(sitting);

/**
 * People who share a screen pass it on before the next one's secrets are shown.
 * @param {Frame} frame
 */
function drawCurtain(frame) {
  if (frame.seat !== lastSeat && frame.picture?.private && !frame.watching && !frame.result) {
    byId("curtain-text").textContent = `Pass the screen to ${frame.seats[frame.seat ?? 0].name}`;
    curtain.hidden = false;
    byId("moves", HTMLDialogElement).close();
    clearToast();
    byId("raise-curtain").focus();
  }
  lastSeat = frame.seat;
}

/** @param {Frame} frame */
function enableButtons(frame) {
  undo.disabled = !frame.can_undo || !curtain.hidden;
  hint.hidden = frame.is_free_play;
  hint.disabled = !isMyMove(frame) || !curtain.hidden || frame.picture?.is_behind === true;
  byId("show-moves", HTMLButtonElement).disabled = !curtain.hidden;
}

/** @param {Frame} latest */
function show(latest) {
  // The end is not told before the scene has shown how it came.
  const frame = latest.picture?.is_behind ? { ...latest, result: null } : latest;
  if (hinted !== undefined && hinted !== frame.version) {
    hinted = undefined;
    clearToast();
  }
  drawCurtain(frame);
  showHeader(frame);
  showNotices(frame, sitting);
  showMenu(frame, sitting);
  showEnding(frame, sitting);
  showLog(frame);
  showJoining(frame);
  showSeats(frame, sitting);
  showTalk(frame);
  showReturning(frame);
  showNews(frame);
  enableButtons(frame);
  if (frame.picture) stage.show(frame.picture);
  stage.element.dataset.step = String(frame.shown);
}

async function askForHint() {
  const asked = sitting.frame;
  toast("The bot is thinking…");
  const { action, sentence } = (await sitting.ask({ type: "hint", seat: asked?.seat })) ?? {};
  if (action === undefined || sitting.frame?.version !== asked?.version || sitting.frame?.seat !== asked?.seat) return;
  hinted = asked?.version;
  stage.pointOut(action);
  toast(`The bot suggests: ${sentence}`, { text: "Play it", act: () => stage.play(action) });
}

hint.onclick = deliberate(askForHint);
undo.onclick = deliberate(() => sitting.isStale || stage.obey({ undo: true }));
byId("raise-curtain").onclick = deliberate(() => {
  curtain.hidden = true;
  if (sitting.frame) enableButtons(sitting.frame);
});
wireMenu(sitting);
wireEnding(sitting);
wireSeats(sitting);
wireTalk(sitting);
wireJoining(sitting);
