// The table's chat with its announcements, and notes for the designer.

import { byId, make } from "./dom.js";
import { badge } from "./header.js";
import { openSide } from "./side.js";
import { recall, remember } from "./storage.js";
import { clearToast, toast } from "./toast.js";

/** @import { Frame, Remark } from "./protocol.js" */
/** @import { Sitting } from "./sitting.js" */

const list = byId("talk");
const message = byId("message", HTMLInputElement);
const noteDialog = byId("note", HTMLDialogElement);
const noteText = byId("note-text", HTMLTextAreaElement);
const READ = `read ${location.pathname}`;
/** @type {Remark[]} */
const remarks = [];
let isFirst = true;
/** @type {number | null} */
let lastVoice = null;

/** The seat that this page speaks for. @param {Frame} frame */
export function voiceOf({ seat, seating }) {
  return seat !== null && seating.own.includes(seat) ? seat : (seating.own[0] ?? seating.lost);
}

const isOpen = () => !byId("side").hidden && !byId("chat").hidden;

function showUnread() {
  if (isOpen()) remember(READ, remarks.length);
  const unread = remarks.slice(recall(READ) ?? 0).filter((remark) => remark.seat !== undefined).length;
  for (const id of ["show-chat", "tab-chat"]) byId(id).toggleAttribute("data-unread", unread > 0);
}

function openChat() {
  clearToast();
  openSide("chat");
  list.scrollTop = list.scrollHeight;
  showUnread();
  if (matchMedia("(hover: hover)").matches) message.focus();
}

/** @param {Sitting} sitting */
export function wireTalk(sitting) {
  const menu = byId("menu", HTMLDialogElement);
  byId("show-chat").onclick = () => (isOpen() ? openSide(null) : openChat());
  byId("tab-chat").onclick = openChat;
  byId("menu-chat").onclick = () => {
    menu.close();
    openChat();
  };
  byId("chat-form").onsubmit = async (event) => {
    event.preventDefault();
    const text = message.value;
    if (!sitting.frame || !text.trim()) return;
    message.value = "";
    if (!(await sitting.ask({ type: "chat", seat: voiceOf(sitting.frame), text }))) message.value ||= text;
  };

  /** The note is about what was on show when it was begun, whatever happens while it is typed. */
  let about = { seat: 0, step: 0 };
  byId("show-note").onclick = () => {
    about = { seat: sitting.frame?.seat ?? 0, step: sitting.frame?.shown ?? 0 };
    byId("note-step").textContent = about.step ? `action ${about.step}` : "the set-up";
    menu.close();
    noteDialog.showModal();
    noteText.focus();
  };
  byId("note-form").onsubmit = async (event) => {
    event.preventDefault();
    noteDialog.close();
    if (!(await sitting.ask({ type: "note", ...about, text: noteText.value }))) return;
    noteText.value = "";
    toast("Thank you. The note is pinned to that position.");
  };
}

/**
 * @param {Frame} frame
 * @param {Remark} remark
 */
function line(frame, { seat, name, text, at }) {
  if (seat === undefined) return make("li", "announcement", text);
  const date = new Date((at ?? 0) * 1000);
  const isToday = date.toDateString() === new Date().toDateString();
  const when = date.toLocaleString([], { ...(isToday ? {} : { day: "numeric", month: "short" }), hour: "numeric", minute: "2-digit" });
  return make("li", "", make("div", "speaker", badge(frame, seat), make("b", "", name ?? ""), make("time", "", when)), text);
}

/** @param {Frame} frame */
export function showTalk(frame) {
  const voice = voiceOf(frame);
  byId("chat-form").hidden = voice === null;
  byId("show-note").hidden = frame.seat === null || !frame.seating.own.includes(frame.seat);
  const hasCompany = frame.seats.some((seat, index) => seat.kind === "person" && !frame.seating.own.includes(index));
  // After reconnecting, the server sends everything again.
  const news = frame.talk.entries.slice(remarks.length - frame.talk.from);
  remarks.push(...news);
  for (const id of ["show-chat", "tab-chat", "menu-chat"]) byId(id).hidden = !hasCompany && remarks.length === 0;
  const wasAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
  list.append(...news.map((remark) => line(frame, remark)));
  if (wasAtEnd || news.at(-1)?.seat === voice) list.scrollTop = list.scrollHeight;
  const latest = news.at(-1);
  // Somebody who has just sat down needs no telling.
  if (latest && !isFirst && !isOpen() && (voice === null || lastVoice !== null)) {
    if (latest.seat === undefined) toast(latest.text);
    else toast(`${latest.name}: ${latest.text.length > 120 ? `${latest.text.slice(0, 120)}…` : latest.text}`, { text: voice === null ? "Chat" : "Reply", act: openChat });
  }
  if (news.length) showUnread();
  isFirst = false;
  lastVoice = voice;
}
