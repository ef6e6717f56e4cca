// `hangtime play`, by real key presses and touches, against a server that each test starts.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { PHONE, browserTest } from "./harness.js";
import { hold, tap } from "./touch.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{folder: string, end: () => Promise<unknown>}} Setting */

const HANGTIME = resolve(process.env.HANGTIME ?? "target/debug/hangtime");
/** It has a title screen that waits for Start. */
const ROM = "a <b> & c.zip#hopper.nes";
const HEIGHT = JSON.parse(readFileSync("tests/released/out/games/Hopper/result.json", "utf8")).row.max_height;
const QUICK = ["--standing-only", "--core", "fast"];

/**
 * @param {string} name
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {string[]} flags
 * @param {(page: Page, setting: Setting) => Promise<void>} check
 */
function playTest(name, options, flags, check) {
  browserTest(`play: ${name}`, options, async (page) => {
    const folder = mkdtempSync(join(tmpdir(), "play-"));
    copyFileSync("tests/released/library/cartridges.zip", join(folder, ROM.split("#")[0]));
    const server = spawn(HANGTIME, ["play", ROM, ...QUICK, ...flags], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
    const ended = once(server, "exit");
    const end = () => (server.kill(), ended);
    try {
      const { value: url } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
      await page.goto(url);
      await reach(page, 1);
      await check(page, { folder, end });
    } finally {
      // The test is over, and Firefox may remark on the connection that this cuts.
      page.removeAllListeners("console");
      await end();
      rmSync(folder, { recursive: true });
    }
  });
}

/** @type {(page: Page) => Promise<number>} */
const frameOf = async (page) => Number((await page.locator("#clock").textContent())?.split(" ")[1]);

/**
 * Waits until the frame is in this range.
 * @param {Page} page
 * @param {number} least
 */
async function reach(page, least, most = Infinity) {
  const deadline = Date.now() + 30_000;
  for (let frame = NaN; !(least <= frame && frame <= most); frame = await frameOf(page)) {
    assert.ok(Date.now() < deadline, `at frame ${frame}, waiting for ${least} to ${most}`);
  }
}

/** @type {(page: Page, frames: number) => Promise<void>} */
const wait = async (page, frames) => reach(page, (await frameOf(page)) + frames);

/** @type {(page: Page) => Promise<string>} */
const picture = (page) => page.locator("canvas").evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());

/**
 * The heading of the result, and the start that was saved.
 * @param {Page} page
 */
async function measure(page) {
  await page.getByRole("button", { name: "Measure from here" }).click();
  await page.locator("#result:focus").waitFor();
  const [heading, file] = await page.locator("#result h2, #file").allTextContents();
  return { heading, file, start: readFileSync(file, "utf8") };
}

playTest("a start made by keyboard is one that measure accepts", {}, [], async (page, { folder }) => {
  await reach(page, 30);
  await page.keyboard.press("Space");
  const title = await measure(page);
  assert.match(title.heading, /^Nothing could be measured/);

  await page.getByRole("button", { name: "Play" }).click();
  await page.keyboard.press("Enter");
  await wait(page, 30);
  await page.keyboard.down("ArrowRight");
  await wait(page, 5);
  await page.keyboard.up("ArrowRight");
  await wait(page, 30);
  const { heading, file, start } = await measure(page);
  assert.equal(heading, `A jump was measured from frame ${await frameOf(page)}`);
  assert.match(start, /^wait \d+\nstart \d+\nwait \d+\nright \d+\nwait \d+\n$/);
  assert.equal(readFileSync(title.file, "utf8"), title.start);
  assert.match(await page.locator("#result ul").innerText(), new RegExp(` ${HEIGHT} px`));
  const widths = await page.locator("#result img").evaluateAll((images) => {
    return Promise.all(/** @type {HTMLImageElement[]} */ (images).map((image) => image.decode().then(() => image.naturalWidth > 0)));
  });
  assert.deepEqual(widths, [true, true, true]);

  const row = JSON.parse(execFileSync(HANGTIME, ["measure", ROM, "--start", file, "--json", ...QUICK], { cwd: folder, encoding: "utf8" }));
  assert.deepEqual([row.status, row.max_height, row.warnings], ["ok", HEIGHT, null]);
  assert.equal(await page.locator("#command").textContent(), `hangtime measure '${ROM}' --start ./hopper-start-2.txt --core fast`);

  await page.reload();
  await page.getByRole("heading", { name: heading }).waitFor();
});

playTest("pausing, stepping and rewinding leave only the last way in the start", {}, ["--start", "wait 20, start, wait 72"], async (page) => {
  assert.equal(await frameOf(page), 100);
  const standing = await picture(page);
  await page.keyboard.down("x");
  for (let step = 0; step < 6; step++) await page.keyboard.press(".");
  await page.keyboard.up("x");
  await reach(page, 106, 106);
  const rising = await picture(page);
  assert.notEqual(rising, standing);
  for (let step = 0; step < 6; step++) await page.keyboard.press(",");
  await reach(page, 100, 100);
  assert.equal(await picture(page), standing);

  await page.keyboard.down("Backspace");
  await reach(page, 0, 0);
  await page.keyboard.up("Backspace");
  await page.getByRole("slider").press("End");
  await reach(page, 106, 106);
  assert.equal(await picture(page), rising);
  await page.getByRole("button", { name: "Rewind" }).press("Enter");
  await reach(page, 46, 46);
  await page.keyboard.down("z");
  await page.getByRole("button", { name: "Step" }).click();
  await page.keyboard.up("z");
  assert.equal((await measure(page)).start, "wait 20\nstart 4\nwait 22\nb 1\n");
});

// No browser can be given a real one from a test, so this is the Gamepad API's own shape.
playTest("a gamepad plays and pauses", {}, ["--start", "wait 20"], async (page) => {
  /** @type {(down: number[], axes?: number[]) => Promise<unknown>} */
  const set = (down, axes = [0, 0]) =>
    page.evaluate(
      async ([down, axes]) => {
        const buttons = Array.from({ length: 17 }, (_, number) => ({ pressed: down.includes(number) }));
        Object.assign(navigator, { getGamepads: () => [null, { buttons, axes }] });
        await new Promise(requestAnimationFrame);
      },
      [down, axes],
    );
  await set([7]);
  for (const [down, axes] of [[[9]], [[1], [-0.9, 0.2]], [[14, 15]]]) {
    await set(down, axes);
    await wait(page, 15);
  }
  await set([7]);
  await page.locator(".paused").waitFor();
  assert.match((await measure(page)).start, /^wait \d+\nstart \d+\na\+left \d+\nwait \d+\n$/);
});

playTest("on a phone, one finger holds a button while another steps", PHONE, ["--start", "wait 20, start, wait 40"], async (page) => {
  const lift = await hold(page.getByRole("button", { name: "Left", exact: true }));
  await tap(page.getByRole("button", { name: "Step" }));
  await reach(page, 69, 69);
  await lift();
  await page.locator("#pad .down").waitFor({ state: "detached" });
  await tap(page.getByRole("button", { name: "Step" }));
  assert.equal((await measure(page)).start, "wait 20\nstart 4\nwait 44\nleft 1\nwait 1\n");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

playTest("the page says when the program has ended", {}, [], async (page, { end }) => {
  // The next command stays unanswered, and off the wire: a killed program's unread bytes would reset the connection.
  await page.evaluate(() => new Promise((resolve) => (WebSocket.prototype.send = () => resolve(null))));
  await end();
  await page.getByRole("status").getByText("The program has ended").waitFor();
  await page.locator(".paused").waitFor();
  assert.ok(await page.getByRole("button", { name: "Measure from here" }).isDisabled());
});
