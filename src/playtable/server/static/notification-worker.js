// A service worker with one job: a click on a notification brings up its table.

const scope = /** @type {any} */ (self);

scope.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(bringUp(event.notification.data));
});

/** @param {string} path */
async function bringUp(path) {
  for (const page of await scope.clients.matchAll({ type: "window", includeUncontrolled: true })) {
    if (new URL(page.url).pathname === path) return page.focus();
  }
  return scope.clients.openWindow(path);
}
