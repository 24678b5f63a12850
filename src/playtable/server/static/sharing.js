// Copying a link, and asking before a step that cannot be undone.

import { byId } from "./dom.js";
import { toast } from "./toast.js";

/**
 * @param {string} link
 * @param {HTMLInputElement} [field] One that shows the link.
 * @returns {Promise<boolean>} Whether it is on the clipboard.
 */
export async function copy(link, field) {
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    // Browsers give the clipboard only to HTTPS and loopback pages.
    field?.select();
    if (!(field && document.execCommand("copy"))) {
      toast(`Copy this link: ${link}`);
      return false;
    }
  }
  toast("The link is copied.");
  return true;
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {string} yes The button's text.
 * @returns {Promise<boolean>}
 */
export function confirmed(question, consequence, yes) {
  const dialog = byId("confirm", HTMLDialogElement);
  byId("confirm-question").textContent = question;
  byId("confirm-consequence").textContent = consequence;
  byId("confirm-yes").textContent = yes;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((settle) => (dialog.onclose = () => settle(dialog.returnValue === "yes")));
}
