// The table's page: joins the server's frames to the parts that show them.

import { byId } from "./dom.js";
import { showEnding, wireEnding } from "./ending.js";
import { isMyMove, showHeader } from "./header.js";
import { showJoining, wireJoining } from "./joining.js";
import { showMenu, wireMenu } from "./menu.js";
import { showNotice, showNotices } from "./notices.js";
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

const stage = new Stage(
  (order) => curtain.hidden && sitting.obey(order),
  (name, steps) => sitting.turnDial(name, steps),
);
const sitting = new Sitting(byId("table").dataset.socket ?? "", {
  frame: show,
  busy: (isBusy) => (stage.element.ariaBusy = String(isBusy)),
  linked: (isUp, reason) => {
    byId("offline").hidden = isUp;
    if (!isUp) byId("offline").textContent = `${reason || "The connection is lost."} Reconnecting…`;
  },
  gone: () => showNotice("This table is no longer here."),
});

/**
 * People who share a screen pass it on before the next one's secrets are shown.
 * @param {Frame} frame
 */
function drawCurtain(frame) {
  if (frame.seat !== lastSeat && frame.picture?.private && !frame.watching && !frame.result) {
    byId("curtain-text").textContent = `Pass the screen to ${frame.seats[frame.seat ?? 0].name}`;
    curtain.hidden = false;
    byId("raise-curtain").focus();
  }
  lastSeat = frame.seat;
}

/** @param {Frame} frame */
function show(frame) {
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
  undo.disabled = !frame.can_undo;
  hint.disabled = !isMyMove(frame);
  if (frame.picture) stage.show(frame.picture);
  stage.element.dataset.step = String(frame.shown);
}

async function askForHint() {
  const asked = sitting.frame;
  toast("The bot is thinking…");
  const { action, sentence } = (await sitting.ask({ type: "hint", seat: asked?.seat })) ?? {};
  if (action === undefined || sitting.frame?.version !== asked?.version) return;
  hinted = asked?.version;
  stage.pointOut(action);
  toast(`The bot suggests: ${sentence}`, { text: "Play it", act: () => sitting.obey({ play: action }) });
}

hint.onclick = askForHint;
undo.onclick = () => sitting.obey({ undo: true });
byId("raise-curtain").onclick = () => (curtain.hidden = true);
wireMenu(sitting);
wireEnding(sitting);
wireSeats(sitting);
wireTalk(sitting);
wireJoining(sitting);
