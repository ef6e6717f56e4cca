// The reader's place, through Back, Forward and a reload.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { collectionTest } from "./collection.js";
import { PHONE } from "./harness.js";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {Awaited<ReturnType<typeof placeOf>>} Place
 */

/**
 * What the reader has asked for, the game that has the focus, and where on the screen that is.
 * @param {Page} page
 */
function placeOf(page) {
  return page.evaluate(() => ({
    open: document.querySelector(".game[open]")?.ariaLabel,
    filter: /** @type {HTMLInputElement} */ (document.getElementById("filter")).value,
    sort: [...document.querySelectorAll("[aria-sort]")].map((cell) => [cell.textContent, cell.ariaSort]),
    focus: document.activeElement?.getAttribute("href"),
    top: document.activeElement?.getBoundingClientRect().top ?? NaN,
  }));
}

/**
 * A browser takes a few frames to bring back a scroll, and rounds it and the layout to pixels.
 * @param {Page} page
 * @param {Place} expected
 */
async function assertAt(page, expected) {
  const now = () => placeOf(page).then((at) => (Math.abs(at.top - expected.top) <= 2 ? { ...at, top: expected.top } : at));
  for (let tries = 0; tries < 100 && !isDeepStrictEqual(await now(), expected); tries++) await setTimeout(50);
  assert.deepEqual(await now(), expected);
}

/** @type {(page: Page, steps: number) => Promise<unknown>} */
const go = (page, steps) =>
  page.evaluate((steps) => new Promise((done) => (addEventListener("popstate", () => done(0)), history.go(steps))), steps);

for (const { device, options, layout, links } of [
  { device: "desktop", options: {}, layout: "Table", links: "#overview tbody a" },
  { device: "phone", options: PHONE, layout: "Pictures", links: ".card" },
]) {
  collectionTest(`${device}, ${layout}: Back and a reload return to the same game, sort and filter`, options, async (page) => {
    await page.getByLabel("Filter").fill("jumps quest");
    await page.getByRole("button", { name: "max height px" }).click({ clickCount: 2 });
    await page.getByLabel(layout, { exact: true }).check();
    await page.locator("#more").click();
    let place = await placeOf(page);
    for (const at of [130, 60]) {
      const link = page.locator(links).nth(at);
      const top = await link.evaluate((link) => (link.scrollIntoView({ block: "center" }), link.getBoundingClientRect().top));
      place = { ...(await placeOf(page)), focus: await link.getAttribute("href"), top };
      await link.click();
      await page.locator(".game[open]").waitFor();
      await go(page, -1);
      await assertAt(page, place);
    }
    await page.reload();
    await assertAt(page, { ...place, open: undefined, filter: "jumps quest", sort: [["max height px", "descending"]] });

    await page.keyboard.press("Enter");
    await page.locator(".game[open] .nearest a").first().click();
    await page.reload();
    await page.locator(".game[open]").getByRole("link", { name: "Close" }).click();
    await assertAt(page, place);
  });
}

collectionTest("the address holds the view, and the list follows the games that are turned to", {}, async (page) => {
  await page.getByLabel("Filter").fill("gba");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowRight");
  const address = await page.evaluate(() => location.href);
  await page.keyboard.press("Escape");
  await page.locator("#overview a:focus", { hasText: "Quest 5" }).waitFor();

  await page.goto("about:blank");
  await page.goto(address);
  assert.equal((await placeOf(page)).open, "Quest 5");
  await page.keyboard.press("Escape");
  await page.locator("#overview a:focus", { hasText: "Quest 5" }).waitFor();
  assert.equal(await page.locator("#shown").textContent(), "50 of 150");
});
