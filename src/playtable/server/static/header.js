// Who is playing, whose turn it is, and how long they have.

import { byId, make } from "./dom.js";

/** @import { Frame } from "./protocol.js" */

const URGENT_SECONDS = 10;
const listed = new Intl.ListFormat("en-GB");
const title = document.title;

/**
 * A seat's colour, with the sign on its token or else its number, so that colour is never all there is to go by.
 * @param {Frame} frame
 * @param {number} seat
 */
export function badge(frame, seat) {
  const role = frame.seats[seat].role;
  const made = make("span", "badge", [...role].length === 1 ? role : String(seat + 1));
  const emblem = frame.picture?.emblems?.[seat];
  if (emblem) {
    const [sign, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
    sign.setAttribute("viewBox", "-10 -10 20 20");
    path.setAttribute("d", emblem);
    sign.append(path);
    made.replaceChildren(sign);
  }
  made.style.setProperty("--seat", frame.picture?.colours[seat] ?? "var(--muted)");
  made.ariaHidden = "true";
  return made;
}

/** @param {Frame} frame */
export function isMyMove({ seat, acting, shown, step, result, fault, blocked }) {
  return seat !== null && acting.includes(seat) && shown === step && !result && !fault && !blocked;
}

/** @param {number} score */
const rounded = (score) => +Number(score).toFixed(2);

/** @param {Frame} frame */
function outcome({ result, seats, mine, seating }) {
  if (!result) return "";
  if (result.outcome === "abandoned") return "The game was abandoned";
  if (result.outcome === "conceded") {
    const loser = seating.conceded.at(-1) ?? 0;
    const [winner] = result.winners;
    const verdict = winner === undefined ? "" : String(mine) === String(winner) ? ". You win!" : `. ${seats[winner].name} wins`;
    return `${String(mine) === String(loser) ? "You" : seats[loser].name} conceded${verdict}`;
  }
  const { winners } = result;
  // The winner's score comes first. More than two are shown beside the names instead.
  const figures = (result.scores ?? []).map(rounded);
  const scores = figures.length === 1 || figures.length === 2 ? ` (${(winners[0] === 1 ? figures.reverse() : figures).join(" to ")})` : "";
  if (result.outcome === "loss") return seats.length === 1 ? `You lose${scores}` : `Everybody loses${scores}`;
  if (result.outcome === "cut-off") return "The game was stopped at its length limit";
  if (result.outcome === "stuck") return "The game is stuck: nobody can move, and no rule ends it";
  if (result.outcome === "draw") return seats.length === 1 ? `The game is over${scores}` : `It is a draw${scores}`;
  if (winners.length === seats.length && seats.length > 1) return `Everybody wins!${scores}`;
  if (mine.length === 1 && String(winners) === String(mine)) return `You win!${scores}`;
  return `${listed.format(winners.map((seat) => seats[seat].name))} ${winners.length > 1 ? "win" : "wins"}${scores}`;
}

/** @param {Frame} frame */
function status(frame) {
  if (frame.fault) return "This table has stopped";
  if (frame.result) return outcome(frame);
  if (frame.blocked) return "Waiting for the rules";
  if (frame.shown < frame.step) return `Looking back at step ${frame.shown}`;
  if (frame.picture?.is_behind) return "Playing out…";
  if (frame.is_free_play) return frame.seat === null ? "Watching" : frame.mine.length > 1 ? `Playing as ${frame.seats[frame.seat].name}` : "Anybody may act";
  if (frame.seat !== null && isMyMove(frame)) {
    const name = frame.seats[frame.seat].name;
    if (frame.mine.length > 1) return frame.prompt ? `${name}: ${frame.prompt}` : `${name} to play`;
    return frame.prompt ?? "Your turn";
  }
  const awaited = frame.acting.map((seat) => frame.seats[seat]);
  const names = listed.format(awaited.map((seat) => (seat.open ? "a player to join" : seat.name)));
  const isThinking = awaited.length === 1 && awaited[0].kind === "bot";
  return `${frame.mine.length ? "" : "Watching. "}${isThinking ? `${names} is thinking…` : `Waiting for ${names}`}`;
}

/**
 * @param {Frame} frame
 * @param {number} index
 */
function chip(frame, index) {
  const seat = frame.seats[index];
  const isAway = seat.kind === "person" && !seat.online;
  const isMine = frame.mine.length === 1 && frame.mine[0] === index;
  const aside = seat.open ? "invited" : isAway ? "away" : "";
  // Among many, "Random bot 2" is "Bot 2".
  const name = seat.kind === "bot" && frame.seats.length > 3 ? seat.name.replace(/^.* bot (?=\d+$)/, "Bot ") : seat.name;
  const made = make("li", "", badge(frame, index), make("span", "name", name));
  const role = /^(.|seat \d+)$/u.test(seat.role) ? "" : seat.role;
  const asides = [role, aside].filter((word) => word && word.toLowerCase() !== seat.name.toLowerCase());
  if (asides.length) made.append(make("span", "aside", asides.join(", ")));
  if (isMine && seat.name.toLowerCase() !== "you") made.append(make("span", "you", "you"));
  if (frame.result?.scores) made.append(make("b", "score", String(rounded(frame.result.scores[index]))));
  const isActing = frame.acting.includes(index) && !frame.is_free_play;
  if (isActing) made.append(make("span", "unseen", "to act"));
  made.classList.toggle("acting", isActing);
  made.classList.toggle("absent", isAway);
  made.title = seat.name === seat.role ? seat.name : `${seat.name} (${seat.role})`;
  return made;
}

/** @type {number | null} */
let deadline = null;

/** @param {number} seconds */
function clockText(seconds) {
  const [days, hours, minutes] = [seconds / 86_400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  if (days) return `${days} d ${hours} h`;
  return hours ? `${hours} h ${minutes} min` : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

function showTimer() {
  const timer = byId("timer");
  timer.hidden = deadline === null;
  if (deadline === null) return;
  const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  timer.textContent = clockText(left);
  timer.classList.toggle("urgent", left <= URGENT_SECONDS);
}
setInterval(showTimer, 250);

/** @param {Frame} frame */
export function showHeader(frame) {
  byId("players").replaceChildren(...frame.seats.map((_, index) => chip(frame, index)));
  const line = byId("status");
  const text = status(frame);
  if (line.textContent !== text) line.title = line.textContent = text;
  const isDue = isMyMove(frame) && !frame.is_free_play;
  line.className = frame.result ? "over" : isDue && !frame.picture?.is_behind ? "yours" : "";
  document.title = isDue ? `Your turn · ${title}` : title;
  deadline = frame.seconds_left === null ? null : performance.now() + frame.seconds_left * 1000;
  showTimer();
}
