// Telling a person who has asked for it that it is their turn, while the page is open but out of sight.

import { recall, remember } from "./storage.js";

const WANTED = "notify";
// Browsers offer these only to HTTPS and loopback pages.
const isPossible = "Notification" in window && "serviceWorker" in navigator;

export const isNotifying = () => isPossible && Notification.permission === "granted" && recall(WANTED) === true;

/** Make a button turn notifications on and off. @param {HTMLElement} button */
export function wireNotifications(button) {
  const show = () => {
    const isBlocked = Notification.permission === "denied";
    button.toggleAttribute("disabled", isBlocked);
    button.ariaPressed = String(isNotifying());
    button.textContent = isBlocked ? "Your browser blocks notifications" : isNotifying() ? "Stop notifying me of my turn" : "Notify me of my turn";
  };
  button.hidden = !isPossible;
  if (!isPossible) return;
  button.onclick = async () => {
    remember(WANTED, !isNotifying() && (await Notification.requestPermission()) === "granted");
    show();
  };
  show();
}

/**
 * @param {string} path The table's. A later notification for it replaces an earlier one.
 * @param {string} title
 * @param {string} body
 */
export async function notifyOfTurn(path, title, body) {
  if (!isNotifying() || (!document.hidden && document.hasFocus())) return;
  // Phones show a notification only through a service worker.
  const registration = await navigator.serviceWorker.register("/static/notification-worker.js");
  const worker = registration.installing ?? registration.waiting;
  if (!registration.active && worker) {
    await new Promise((settle) => worker.addEventListener("statechange", () => registration.active && settle(null)));
  }
  await registration.showNotification(`Your turn in ${title}`, { body, tag: path, data: path, icon: "/static/logo.svg" });
}
