// Fingers on the screen, several at once, in either browser. Playwright has only a tap, and only in Chromium.

import assert from "node:assert/strict";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{id: number, x: number, y: number}} Finger */

let fingers = 0;

/** @type {WeakMap<Page, Promise<import("playwright-core").CDPSession>>} The session remembers the fingers that are down. */
const sessions = new WeakMap();

/** @type {(page: Page, finger: Finger, isDown: boolean) => Promise<unknown>} */
async function inChromium(page, finger, isDown) {
  const session = sessions.get(page) ?? page.context().newCDPSession(page);
  sessions.set(page, session);
  return (await session).send("Input.dispatchTouchEvent", { type: isDown ? "touchStart" : "touchEnd", touchPoints: [finger] });
}

/** @type {(page: any, finger: Finger, isDown: boolean) => Promise<unknown>} Playwright doesn't publish its BiDi session. */
function inFirefox(page, { id, x, y }, isDown) {
  const session = page._connection.toImpl(page).delegate._session;
  const actions = isDown ? [{ type: "pointerMove", x, y }, { type: "pointerDown", button: 0 }] : [{ type: "pointerUp", button: 0 }];
  const finger = { type: "pointer", id: `finger-${id}`, parameters: { pointerType: "touch" }, actions };
  return session.send("input.performActions", { context: session.sessionId, actions: [finger] });
}

/**
 * Puts a new finger on the middle of `target`, and returns the function that lifts it.
 * @param {import("playwright-core").Locator} target
 */
export async function hold(target) {
  await target.scrollIntoViewIfNeeded();
  const [page, box] = [target.page(), await target.boundingBox()];
  assert.ok(box);
  const finger = { id: ++fingers, x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
  const send = page.context().browser()?.browserType().name() === "chromium" ? inChromium : inFirefox;
  await send(page, finger, true);
  return () => send(page, finger, false);
}

/** @param {import("playwright-core").Locator} target */
export async function tap(target) {
  const lift = await hold(target);
  await lift();
}
