// Opening an invitation or a private link: nothing happens until the person confirms.
// The token is in the address's fragment, so that neither a link's previewer nor a proxy's log ever has it.

import { byId, make } from "./dom.js";

/** @import { Frame, Reply } from "./protocol.js" */
/** @import { Sitting } from "./sitting.js" */

const dialog = byId("join", HTMLDialogElement);
const name = byId("join-name", HTMLInputElement);
const listed = new Intl.ListFormat("en-GB");
/** The token of a link that this page has not used. */
let token = "";

/** @param {Sitting} sitting */
export function wireJoining(sitting) {
  const readAddress = () => {
    const fragment = new URLSearchParams(location.hash.slice(1));
    token = fragment.get("seat") ?? fragment.get("private") ?? location.hash.slice(1, 200);
    if (token) void offer(sitting);
  };
  byId("join-form").onsubmit = async (event) => {
    event.preventDefault();
    const reply = await sitting.ask({ type: "join", token, name: name.required ? name.value : null }, { quietly: true });
    if (reply?.type === "done") {
      token = "";
      dialog.close();
      sitting.look();
    } else if (reply?.code === "invalid") {
      byId("join-error").hidden = false;
      byId("join-error").textContent = reply.reason ?? "";
    } else {
      void offer(sitting);
    }
  };
  byId("take-seat").onclick = () => offer(sitting);
  addEventListener("hashchange", readAddress);
  readAddress();
}

/** Ask the server what the link is, and show the choice. @param {Sitting} sitting */
async function offer(sitting) {
  const link = await sitting.ask({ type: "inspect", token: token.slice(0, 200) });
  if (!link || link.link === "seated") {
    token = "";
    dialog.close();
    return sitting.look();
  }
  const isInvitation = link.link === "invitation";
  const [heading, text] = wordsFor(link, sitting.frame);
  byId("join-heading").textContent = heading;
  byId("join-text").textContent = text;
  byId("join-error").hidden = true;
  byId("join-naming").hidden = byId("join-aside").hidden = !(name.required = isInvitation);
  name.value ||= isInvitation ? (link.name ?? "") : "";
  byId("join-yes").hidden = link.link === "refused";
  byId("join-yes").textContent = isInvitation ? "Take the seat" : "Move my seat here";
  const claims = (link.claimable ?? []).map(([seat, holder]) => {
    const button = make("button", "button", `I am ${holder}`);
    button.type = "button";
    button.onclick = () => {
      dialog.close();
      void sitting.ask({ type: "claim", seat, token });
    };
    return button;
  });
  byId("join-claims").hidden = claims.length === 0;
  byId("join-claim-list").replaceChildren(...claims);
  if (!dialog.open) dialog.showModal();
}

/**
 * @param {Reply} link
 * @param {Frame | null} frame
 */
function wordsFor(link, frame) {
  if (link.link === "refused") return [link.claimable?.length ? "Were you playing here?" : "This link gives no seat", link.reason ?? ""];
  if (link.link === "private") {
    return [`Play as ${link.name} here?`, `This is ${link.name}'s private link. It moves the seat to this device, and the other device can then only watch.`];
  }
  const company = (frame?.seats ?? []).filter((seat) => !seat.open).map((seat) => seat.name);
  const game = document.querySelector("h1")?.textContent;
  const under = frame?.step ? " The game is under way." : "";
  return [`Join this game of ${game}?`, (company.length ? `You will play with ${listed.format(company)}.` : "You are the first to sit down.") + under];
}

/**
 * Tell a spectator of an open seat, and keep a player's address bar worth sending.
 * @param {Frame} frame
 */
export function showJoining(frame) {
  const isSeated = frame.seating.own.length > 0;
  const isOpen = !frame.result && !frame.fault && frame.seats.some((seat) => seat.open);
  byId("open-seat").hidden = !isOpen || frame.invitation !== null || frame.seating.lost !== null || frame.seating.claims.some((claim) => claim.is_mine);
  byId("open-seat-text").textContent = token ? "You are watching, and a seat is open." : "A seat is open. To take it, ask a player for the invitation.";
  byId("take-seat").hidden = !token;
  const address = frame.invitation ?? location.pathname;
  if (isSeated && !dialog.open && location.pathname + location.hash !== address) history.replaceState(null, "", address);
}
