// The table's page: joins the server's frames to the parts that show them.

import { byId } from "./dom.js";
import { showEnding, wireEnding } from "./ending.js";
import { isMyMove, showHeader } from "./header.js";
import { showMenu, wireMenu } from "./menu.js";
import { showLog } from "./side.js";
import { Sitting } from "./sitting.js";
import { Stage } from "./stage.js";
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
  linked: (isUp) => (byId("offline").hidden = isUp),
  gone: () => showNotice("This table is no longer here."),
});

/** @param {string | null} text */
function showNotice(text) {
  const notice = byId("notice");
  notice.hidden = !text;
  if (notice.textContent !== text) notice.textContent = text;
  notice.classList.toggle("long", text?.includes("\n") ?? false);
}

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
  showNotice(frame.fault ?? frame.notice);
  showMenu(frame, sitting);
  showEnding(frame, sitting);
  showLog(frame);
  undo.disabled = !frame.can_undo;
  hint.disabled = !isMyMove(frame);
  if (frame.picture) stage.show(frame.picture);
  stage.element.dataset.step = String(frame.shown);
}

async function askForHint() {
  const asked = sitting.frame;
  toast("The bot is thinking…");
  const action = (await sitting.ask({ type: "hint", seat: asked?.seat }))?.action;
  if (action === undefined || sitting.frame?.version !== asked?.version) return;
  hinted = asked?.version;
  stage.pointOut(action);
  toast(`The bot would play: ${action}`, { text: "Play it", act: () => sitting.obey({ play: action }) });
}

// The token is in the fragment so that neither a link's previewer nor a proxy's log ever has it.
async function takeSeat() {
  const token = new URLSearchParams(location.hash.slice(1)).get("seat");
  if (!token) return;
  await sitting.ask({ type: "join", token });
  history.replaceState(null, "", location.pathname);
  sitting.look();
}

hint.onclick = askForHint;
undo.onclick = () => sitting.obey({ undo: true });
byId("raise-curtain").onclick = () => (curtain.hidden = true);
addEventListener("hashchange", takeSeat);
wireMenu(sitting);
wireEnding(sitting);
void takeSeat();
