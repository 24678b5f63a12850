// The menu, the plain list of moves, and links to share.

import { around, byId, make } from "./dom.js";
import { copy } from "./sharing.js";
import { openSide } from "./side.js";

/** @import { Frame } from "./protocol.js" */
/** @import { Sitting } from "./sitting.js" */

const menu = byId("menu", HTMLDialogElement);
const moves = byId("moves", HTMLDialogElement);
const name = byId("name", HTMLInputElement);
const lookAs = byId("look-as", HTMLSelectElement);
const invitation = byId("invitation-link", HTMLInputElement);
/** The position whose moves are listed. */
let listed = "";

/** @param {Sitting} sitting */
async function listMoves(sitting) {
  const { seat, version, picture } = sitting.frame ?? {};
  const [list, position] = [byId("move-list"), `${seat} ${version} ${picture?.actions.length}`];
  if (position === listed) return;
  listed = position;
  list.replaceChildren();
  list.ariaBusy = String(Boolean(picture?.actions.length));
  if (!picture?.actions.length) return;
  const reply = await sitting.ask({ type: "moves", seat }, { quietly: true });
  if (position !== listed) return;
  list.ariaBusy = "false";
  // If the rules cannot word them, the list must still keep the game going.
  for (const [action, sentence] of reply?.moves ?? picture.actions.map((action) => [action, action])) {
    list.appendChild(make("button", "button", sentence)).dataset.click = JSON.stringify({ play: action });
  }
}

/** @param {Sitting} sitting */
export function wireMenu(sitting) {
  /** @type {(id: string, act: () => void) => void} */
  const entry = (id, act) =>
    byId(id).addEventListener("click", () => {
      menu.close();
      act();
    });
  byId("show-menu").onclick = () => menu.showModal();
  entry("show-rules", () => openSide("rules"));
  entry("show-moves", () => {
    moves.showModal();
    void listMoves(sitting);
  });
  entry("copy-watching", () => copy(location.origin + location.pathname));
  byId("copy-invitation").onclick = () => copy(invitation.value, invitation);
  invitation.onfocus = () => invitation.select();
  byId("naming").onsubmit = (event) => {
    event.preventDefault();
    menu.close();
    void sitting.ask({ type: "name", seat: sitting.frame?.seat, name: name.value });
  };
  lookAs.onchange = () => {
    menu.close();
    sitting.seat = lookAs.value === "" ? null : Number(lookAs.value);
    sitting.obey({ select: {} });
  };
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("click", (event) => {
      const box = dialog.getBoundingClientRect();
      const isOutside = event.clientX < box.left || event.clientX > box.right || event.clientY < box.top || event.clientY > box.bottom;
      if (around(event.target, "[data-close]") || (event.target === dialog && isOutside)) dialog.close();
    });
  }
}

/**
 * @param {Frame} frame
 * @param {Sitting} sitting
 */
export function showMenu(frame, sitting) {
  byId("invitation").hidden = !frame.invitation;
  invitation.value = frame.invitation ? new URL(frame.invitation, location.href).href : "";
  if (moves.open) void listMoves(sitting);
  if (menu.open) return; // Somebody may be typing.
  const own = frame.seat === null ? null : frame.seats[frame.seat];
  byId("naming").hidden = frame.seat === null || !frame.seating.own.includes(frame.seat);
  name.value = own?.name ?? "";
  byId("looking").hidden = frame.mine.length < 2;
  lookAs.replaceChildren(new Option("Whoever is to play", ""), ...frame.mine.map((seat) => new Option(frame.seats[seat].name, String(seat))));
  lookAs.value = String(sitting.seat ?? "");
}
