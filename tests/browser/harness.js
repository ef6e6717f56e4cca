// Runs a test once in each browser.
//
// BROWSERS chooses among them and the tests that need none ("chromium,firefox,none" by default). SCREENSHOTS names a
// folder in which to leave a picture of each test's end.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch } from "./browsers.js";

/** @typedef {import("playwright-core").Page} Page */

const { BROWSERS = [...Object.keys(launch), "none"].join(), SCREENSHOTS } = process.env;
const chosen = BROWSERS.split(",");

/** For touches, use `touch.js`: Playwright's own `tap` does nothing in Firefox. */
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

/** @type {Record<string, Promise<import("playwright-core").Browser>>} Each starts when a test first needs it. */
const running = {};
after(() => Promise.all(Object.values(running).map(async (browser) => (await browser).close())));

/**
 * A test on a blank page, which also fails on any error, console message or dialog, and on a request that isn't for a
 * file or for this machine.
 * @param {string} name
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(page: Page, faults: string[]) => Promise<void>} check
 */
export function browserTest(name, options, check) {
  for (const browser of chosen.filter((name) => name !== "none")) {
    test(`${browser}: ${name}`, { timeout: 120_000 }, async (context) => {
      running[browser] ??= launch[browser]();
      const page = await (await running[browser]).newPage({ viewport: { width: 1400, height: 900 }, ...options });
      context.after(() => page.close());
      /** @type {string[]} */
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => faults.push(message.text()));
      page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
      page.on("request", (request) => {
        if (!["", "127.0.0.1", "localhost"].includes(new URL(request.url()).hostname)) faults.push(request.url());
      });
      await check(page, faults);
      // A screenshot adds a style to the page, which one with a content policy reports.
      const seen = [...faults];
      if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${browser}-${name.split(/\W+/, 4).join("-")}.png`) });
      assert.deepEqual(seen, []);
    });
  }
}

/** @type {(name: string, check: () => Promise<void>) => void} */
export function plainTest(name, check) {
  if (chosen.includes("none")) test(name, check);
}
