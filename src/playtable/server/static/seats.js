// The list of seats with what one may do to each, leaving a game, and the banners that ask for an answer.

import { byId, make } from "./dom.js";
import { badge } from "./header.js";
import { confirmed, copy } from "./sharing.js";
import { toast } from "./toast.js";

/** @import { Frame } from "./protocol.js" */
/** @import { Sitting } from "./sitting.js" */

const dialog = byId("seats", HTMLDialogElement);
const linkField = byId("private-link", HTMLInputElement);
const listed = new Intl.ListFormat("en-GB");
/** What the list and the banners were made from, so that a button is not replaced under a finger. */
let shown = "";
let wasClaiming = false;

/**
 * @param {string} text
 * @param {() => unknown} act
 */
function button(text, act, kind = "") {
  const made = make("button", `button ${kind}`, text);
  made.onclick = act;
  return made;
}

/** @param {Sitting} sitting */
export function wireSeats(sitting) {
  byId("show-seats").addEventListener("click", () => {
    byId("menu", HTMLDialogElement).close();
    dialog.showModal();
  });
  dialog.addEventListener("close", () => (byId("private").hidden = true));
  linkField.onfocus = () => linkField.select();
  byId("copy-private").onclick = async () => (await copy(linkField.value, linkField)) && dialog.close();
  byId("concede").onclick = () => concede(sitting);
  byId("abandon").onclick = async () => {
    const isAlone = sitting.frame?.seats.every((seat, index) => seat.kind === "bot" || seat.open || sitting.frame?.seating.own.includes(index));
    dialog.close();
    const consequence = `${isAlone ? "It ends now" : "Once every player agrees, it ends"}, with no winner. The replay and the record are kept.`;
    if (await confirmed("Abandon this game?", consequence, isAlone ? "Abandon" : "Offer to abandon")) await sitting.ask({ type: "abandon" });
  };
}

/** @param {Sitting} sitting */
async function concede(sitting) {
  const { frame } = sitting;
  if (!frame || frame.seat === null) return;
  dialog.close();
  const question = frame.seating.own.length > 1 ? `Concede as ${frame.seats[frame.seat].name}?` : "Concede this game?";
  const consequence = "This cannot be undone. If the others still have a game to finish, a bot plays on in the seat.";
  if (await confirmed(question, consequence, "Concede")) await sitting.ask({ type: "concede", seat: frame.seat });
}

/**
 * @param {Frame} frame
 * @param {number} index
 * @param {Sitting} sitting
 */
function row(frame, index, sitting) {
  const seat = frame.seats[index];
  const { own, host, manageable, conceded, awaited } = frame.seating;
  const facts = [
    own.includes(index) && "you",
    host === index && "host",
    conceded.includes(index) && "conceded",
    seat.open ? "open seat" : awaited.includes(index) ? "not here yet" : !seat.online && "away",
  ];
  const actions = make("div", "seat-actions");
  /** @type {(type: string, question: string, consequence: string, yes: string) => () => Promise<void>} */
  const asking = (type, question, consequence, yes) => async () => {
    dialog.close();
    if (await confirmed(question, `${consequence} Everybody at the table is told.`, yes)) await sitting.ask({ type, seat: index });
  };
  if (own.includes(index)) actions.append(button("Private link", () => showPrivateLink(index, sitting)));
  if (manageable.includes(index)) {
    const isHeld = seat.kind === "person" && !seat.open;
    const loss = isHeld ? `${seat.name} loses the seat, and its private link stops working. ` : "";
    const whose = seat.open ? "this seat" : `${seat.name}'s seat`;
    if (!seat.open) actions.append(button("Reopen", asking("reopen", `Reopen ${whose}?`, `${loss}You get a new invitation to send.`, "Reopen")));
    if (seat.kind === "person" && !frame.is_free_play) actions.append(button("Give to a bot", asking("replace", `Give ${whose} to a bot?`, `${loss}You can reopen it later.`, "Give to a bot")));
  }
  const words = make("span", "seat-words", make("b", "", seat.name), make("small", "muted", facts.filter(Boolean).join(", ")));
  return make("li", "", badge(frame, index), words, actions);
}

/**
 * @param {number} seat
 * @param {Sitting} sitting
 */
async function showPrivateLink(seat, sitting) {
  const address = (await sitting.ask({ type: "link", seat }))?.url;
  if (!address) return;
  linkField.value = new URL(address, location.href).href;
  byId("private").hidden = false;
  linkField.focus();
}

/**
 * @param {Frame} frame
 * @param {Sitting} sitting
 */
function banners(frame, sitting) {
  const { own, lost, may_claim, claims, abandoning, awaited } = frame.seating;
  /** @type {(text: string, ...buttons: HTMLElement[]) => HTMLElement} */
  const banner = (text, ...buttons) => make("div", "banner asking", make("span", "", text), ...buttons);
  /** @type {(seats: number[]) => string} */
  const names = (seats) => listed.format(seats.map((seat) => frame.seats[seat].name));
  const made = [];
  for (const { number, name, is_mine, may_grant } of claims) {
    /** @type {(is_granted: boolean) => unknown} */
    const answer = (is_granted) => sitting.ask({ type: "grant", claim: number, is_granted });
    const grant = async () => {
      const consequence = `They will see all that ${name} has seen. If in doubt, first check with ${name} some other way.`;
      if (await confirmed(`Give them ${name}'s seat?`, consequence, "Give the seat")) answer(true);
    };
    if (is_mine) made.push(banner(`You have asked for ${name}'s seat. It is yours once a player agrees. You can come back later.`));
    else if (may_grant) made.push(banner(`Somebody says that they are ${name}, and asks for that seat.`, button("Let them in", grant, "primary"), button("Refuse", () => answer(false))));
  }
  if (lost !== null && may_claim && !claims.some((claim) => claim.is_mine)) {
    const what = frame.seats[lost].kind === "bot" ? "was given to a bot" : "was reopened";
    made.push(banner(`Your seat ${what}, so you are watching.`, button("Ask for it back", () => sitting.ask({ type: "claim", seat: lost }))));
  }
  if (abandoning.length && own.length) {
    const playOn = () => sitting.ask({ type: "abandon", agrees: false });
    const text = `${names(abandoning)} ${abandoning.length > 1 ? "offer" : "offers"} to abandon the game, with no winner.`;
    if (own.every((seat) => abandoning.includes(seat))) made.push(banner("You have offered to abandon the game. Every player must agree.", button("Withdraw", playOn)));
    else made.push(banner(text, button("Agree", () => sitting.ask({ type: "abandon" })), button("Play on", playOn, "primary")));
  }
  const absent = awaited.filter((seat) => !own.includes(seat));
  if (absent.length && frame.turn_seconds !== null) made.push(banner(`The clock starts when ${names(absent)} ${absent.length > 1 ? "arrive" : "arrives"}.`));
  return made;
}

/**
 * @param {Frame} frame
 * @param {Sitting} sitting
 */
export function showSeats(frame, sitting) {
  const isLive = frame.result === null && frame.fault === null;
  const { own, claims, manageable, abandoning } = frame.seating;
  const isClaiming = claims.some((claim) => claim.is_mine);
  if (wasClaiming && !isClaiming && isLive && !own.length) toast("Your request for the seat was not granted.");
  wasClaiming = isClaiming;
  const hasPeople = frame.seats.some((seat) => seat.kind === "person" && !seat.open);
  byId("concede").hidden = frame.is_free_play || frame.result !== null || frame.seat === null || !own.includes(frame.seat) || (frame.fault !== null && frame.record !== null);
  byId("abandon").hidden = frame.result !== null || (frame.fault !== null && frame.record !== null) || (own.length ? abandoning.includes(own[0]) : hasPeople || !manageable.length);
  const key = JSON.stringify([frame.seats, frame.seating, isLive, frame.picture?.colours]);
  if (key === shown) return;
  shown = key;
  byId("seat-list").replaceChildren(...frame.seats.map((_, index) => row(frame, index, sitting)));
  byId("questions").replaceChildren(...(isLive ? banners(frame, sitting) : []));
}
