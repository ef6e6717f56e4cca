// The jump lab, by real key presses and touches.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PHONE } from "./harness.js";
import { MARKUP, demoOutput, hangtime, pageTest } from "./support.js";
import { hold, tap } from "./touch.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {{name: string, max_height: number, model: string}[]} */
const demos = readdirSync(join(demoOutput, "games")).map((name) => {
  const game = join(demoOutput, "games", name);
  return { ...JSON.parse(readFileSync(join(game, "result.json"), "utf8")).row, model: join(game, "model.json") };
});

/**
 * Adds each game in turn, which leaves it in the last lane and the focus in the rooms.
 * @param {Page} page
 * @param {string[]} names
 */
async function choose(page, ...names) {
  for (const label of names) {
    await page.getByLabel("Add a game").selectOption({ label });
    await page.waitForFunction((name) => document.querySelector(".lane:last-child a")?.textContent === name, label);
  }
  await page.locator("#lab-stage").evaluate((stage) => stage.scrollIntoView());
}

/**
 * @param {Page} page
 * @param {string} field
 */
function shown(page, field) {
  return page.locator(`.lane [data-shows=${field}]`).allTextContents();
}

/** @type {(page: Page, ...fields: string[]) => Promise<(string | undefined)[]>} */
const lastLane = (page, ...fields) => Promise.all(fields.map(async (field) => (await shown(page, field)).at(-1)));

/**
 * Each lane's peak, read once its jump is on the way down. A held button may start another after the landing.
 * @param {Page} page
 */
function peaks(page) {
  return page.locator(".lane").evaluateAll((lanes) => {
    const peakOf = async (/** @type {Element} */ lane) => {
      const read = (/** @type {string} */ field) => Number(lane.querySelector(`[data-shows=${field}]`)?.textContent);
      while (read("height") >= read("peak")) await new Promise(requestAnimationFrame);
      return read("peak");
    };
    return Promise.all(lanes.map(peakOf));
  });
}

/**
 * @param {Page} page
 * @param {number} frames
 * @param {string[]} keys Held meanwhile.
 */
async function step(page, frames, ...keys) {
  for (const key of keys) await page.keyboard.down(key);
  for (let frame = 0; frame < frames; frame++) await page.keyboard.down(".");
  for (const key of [".", ...keys]) await page.keyboard.up(key);
}

/** @type {[string, object, (page: Page) => Promise<() => Promise<unknown>>][]} Each presses, and gives the release. */
const PRESSES = [
  ["keyboard", {}, (page) => page.keyboard.down("Space").then(() => () => page.keyboard.up("Space"))],
  ["touch", PHONE, (page) => hold(page.getByRole("button", { name: "Jump", exact: true }))],
];

for (const [device, options, press] of PRESSES) {
  pageTest(`by ${device}, every demo game reaches its measured height`, options, async (page) => {
    assert.ok(demos.length >= 4);
    for (let first = 0; first < demos.length; first += 4) {
      const four = demos.slice(0, first + 4).slice(-4);
      await choose(page, ...four.map((game) => game.name));
      const release = await press(page);
      assert.deepEqual(await peaks(page), four.map((game) => game.max_height));
      await release();
    }
  });
}

pageTest("the slider's hold, stepped, is what simulate gives, from the code that export writes", {}, async (page) => {
  const game = demos.find(({ name }) => name.startsWith("Metroid"));
  assert.ok(game);
  await choose(page, game.name);
  const id = await page.locator(".lane:last-child a").getAttribute("href");
  assert.equal(await page.locator(`${id} pre`).textContent(), hangtime("export", game.model, "--to", "js"));

  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByRole("slider").press("ArrowRight");
  assert.equal(await page.locator("#lab-held").textContent(), "13 frames");
  const expected = hangtime("simulate", game.model, "--hold", "13").trim().split("\n").slice(1);
  const lines = [];
  const phases = new Set();
  for (let frame = 0; frame < expected.length; frame++) {
    await step(page, 1);
    const [height, phase] = await lastLane(page, "height", "phase");
    lines.push(`${frame},${height}`);
    phases.add(phase);
  }
  assert.deepEqual(lines, expected);
  assert.deepEqual([...phases], ["rise", "fall", "ground"]);
});

pageTest("the ceiling stops a jump, and the ledge is a wall, a floor and a drop", {}, async (page) => {
  await choose(page, MARKUP);
  await page.keyboard.press("p");
  await step(page, 20, "ArrowRight", "x");
  assert.deepEqual(await lastLane(page, "across"), ["3.000"]);
  await step(page, 30, "z");
  assert.deepEqual(await lastLane(page, "phase", "peak"), ["ground", "24"]);

  await page.keyboard.press("r");
  await step(page, 20, "ArrowLeft");
  assert.deepEqual(await lastLane(page, "across", "height"), ["0.000", "0"]);
  await step(page, 60, "ArrowLeft", "z");
  assert.deepEqual(await lastLane(page, "phase", "height"), ["ground", "24"]);
  await step(page, 26, "ArrowRight");
  assert.deepEqual(await lastLane(page, "phase", "speed"), ["fall", "-0.500"]);
});

pageTest("each game keeps its console's frame rate", {}, async (page) => {
  await page.clock.install({ time: 0 });
  await page.reload();
  await choose(page, "Metroid (re-creation)", MARKUP);
  await page.keyboard.press("z");
  await peaks(page);
  await page.clock.pauseAt(3_600_000);
  await page.clock.runFor(32);
  await page.keyboard.press("r");
  await page.keyboard.down("z");
  await page.clock.runFor(1008);
  const [ntsc, pal] = (await shown(page, "frames")).slice(-2).map(Number);
  assert.ok(Math.abs(ntsc - 60.6) < 1 && Math.abs(pal - 50.4) < 1, `${ntsc} and ${pal} frames`);
});

pageTest("it says what it lacks, and a game's section sends it there", PHONE, async (page) => {
  await tap(page.locator("#overview").getByRole("link", { name: "Épée" }));
  await tap(page.locator(".game[open]").getByRole("link", { name: "Try it in the jump lab" }));
  await page.locator(".lane", { hasText: /Épée[^]*walking wasn't measured/ }).waitFor();
  await choose(page, MARKUP);
  assert.doesNotMatch(await page.locator(".lane").last().innerText(), /wasn't measured/);
  await tap(page.getByRole("button", { name: "Remove Épée" }));
  await page.getByLabel("Add a game").selectOption({ label: `${"Long".repeat(60)} (no model)` });
  assert.match(await page.locator("#lab-message").innerText(), /Long has no exact model/);
  assert.equal(await page.locator(".lane").count(), 3);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
