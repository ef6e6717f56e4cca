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
/** @typedef {{folder: string, end: () => Promise<unknown>, freeze: () => unknown}} Setting */

const HANGTIME = resolve(process.env.HANGTIME ?? "target/debug/hangtime");
/** It has a title screen that waits for Start. */
const ROM = "a <b> & c.zip#hopper.nes";
const HEIGHT = JSON.parse(readFileSync("tests/released/out/games/Hopper/result.json", "utf8")).row.max_height;
const QUICK = ["--standing-only", "--core", "fast"];
/** With these, a measurement takes some seconds. */
const SLOW = ["--exhaustive", "--core", "reference"];
/** It ends on open ground, at frame 100. */
const IN_PLAY = ["--start", "wait 20, start, wait 72"];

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
    const server = spawn(HANGTIME, ["play", ROM, ...(flags.includes("--core") ? [] : QUICK), ...flags], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
    const ended = once(server, "exit");
    const end = () => (server.kill("SIGINT"), ended);
    // The measurement has a process of its own. Frozen, it can't finish before a test has cancelled it.
    const freeze = () => execFileSync("pkill", ["-STOP", "-P", String(server.pid)]);
    try {
      const { value: url } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
      await page.goto(url);
      await reach(page, 1);
      await check(page, { folder, end, freeze });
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
  await page.evaluate(() => document.getElementById("status")?.replaceChildren());
  await page.getByRole("button", { name: "Measure from here" }).click();
  await page.getByRole("link", { name: "See the result" }).waitFor();
  const [heading, file] = await page.locator("#result h2, #start code").allTextContents();
  return { heading, file, start: readFileSync(file, "utf8") };
}

/** @type {(page: Page, text: string) => Promise<void>} */
const says = (page, text) => page.getByRole("status").getByText(text).waitFor();

/**
 * The ids or names of the game's screen, controls and messages that aren't wholly in the window.
 * @param {Page} page
 */
const outOfView = (page) =>
  page.locator("#game").locator("canvas, button, input, #status").evaluateAll((parts) => {
    const outside = parts.filter((part) => {
      const { left, top, right, bottom } = part.getBoundingClientRect();
      return left < 0 || top < -1 || right > innerWidth || bottom > innerHeight + 1;
    });
    return outside.map((part) => part.id || part.ariaLabel);
  });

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
  assert.equal(await page.locator("#start pre").textContent(), `hangtime measure '${ROM}' --start ./hopper-start-2.txt --core fast`);

  await page.reload();
  await page.getByRole("heading", { name: heading }).waitFor();
});

playTest("pausing, stepping and rewinding leave only the last way in the start", {}, IN_PLAY, async (page) => {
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

playTest("after a measurement the game is in view, and a key plays on", {}, IN_PLAY, async (page) => {
  await measure(page);
  await says(page, `A jump was measured from frame 100: ${HEIGHT} px high`);
  assert.deepEqual(await outOfView(page), []);
  await page.getByRole("link", { name: "See the result" }).click();
  await page.locator("#hints").scrollIntoViewIfNeeded();
  assert.ok((await outOfView(page)).includes("screen"));
  await page.keyboard.down("ArrowRight");
  await wait(page, 10);
  await page.keyboard.up("ArrowRight");
  assert.ok(!(await outOfView(page)).includes("screen"));
  assert.match((await measure(page)).start, /\nwait 76\nright \d+\n/);
});

playTest("under a low ceiling, the better start is saved and offered", {}, ["--start", "wait 20, start, wait 40, left 50, wait 40"], async (page, { folder }) => {
  const { file } = await measure(page);
  const better = await page.locator("#better-start code").innerText();
  assert.notEqual(better, file);
  const row = JSON.parse(execFileSync(HANGTIME, ["measure", ROM, "--start", better, "--json", ...QUICK], { cwd: folder, encoding: "utf8" }));
  assert.deepEqual([row.max_height, row.warnings], [HEIGHT, null]);
});

playTest("a reload during a measurement shows its progress, and it can be cancelled", {}, [...IN_PLAY, ...SLOW], async (page, { freeze }) => {
  await page.getByRole("button", { name: "Measure from here" }).click();
  await page.getByRole("progressbar").waitFor();
  freeze();
  await page.reload();
  await says(page, "Measuring from frame 100");
  await page.locator("#elapsed").getByText(/^[1-9]\d* s$/).waitFor();
  await page.getByRole("button", { name: "Step" }).click();
  await reach(page, 101, 101);
  await page.getByRole("button", { name: "Cancel" }).click();
  await says(page, "cancelled");
  await page.getByRole("button", { name: "Measure from here" }).click();
  await says(page, "Measuring from frame 101");
});

playTest("a tap on Rewind goes back a second, and a reload at frame 0 keeps what was played", {}, IN_PLAY, async (page) => {
  await page.getByRole("button", { name: "Rewind" }).click();
  await reach(page, 40, 40);
  await page.keyboard.press("Backspace");
  await reach(page, 0, 0);
  await page.reload();
  await page.getByRole("slider", { disabled: false }).waitFor();
  await page.evaluate(async () => {
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
  });
  assert.equal(await frameOf(page), 0);
  await page.getByRole("slider").press("End");
  assert.equal((await measure(page)).start, "wait 20\nstart 4\nwait 76\n");
});

playTest("a second tab takes the game, and the first can only take it back", {}, IN_PLAY, async (page) => {
  const second = await page.context().browser()?.newPage();
  assert.ok(second);
  await second.goto(page.url());
  await says(page, "another tab");
  await second.getByRole("button", { name: "Step" }).click();
  await reach(second, 101, 101);
  assert.ok(await page.getByRole("button", { name: "Step" }).isDisabled());
  assert.ok(await page.locator("#measure").isHidden());

  await page.getByRole("button", { name: "Play here instead" }).click();
  await says(second, "another tab");
  await second.close();
  await reach(page, 101, 101);
  assert.equal((await measure(page)).heading, "A jump was measured from frame 101");
});

playTest("a dropped connection is made again, and only Ctrl-C says that the program has ended", {}, IN_PLAY, async (page, { end }) => {
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function () {
      WebSocket.prototype.send = send;
      this.close();
    };
    const status = /** @type {HTMLElement} */ (document.getElementById("status"));
    new MutationObserver(() => (document.body.dataset.said += status.innerText)).observe(status, { childList: true });
  });
  await page.keyboard.press(".");
  await page.locator("body[data-said*='connection to the program was lost']").waitFor();
  await page.getByRole("button", { name: "Back", disabled: false }).and(page.locator("#back")).click();
  await reach(page, 99, 99);
  assert.doesNotMatch(String(await page.locator("body").getAttribute("data-said")), /ended/);

  await end();
  await says(page, "The program has ended");
  assert.ok(await page.getByRole("button", { name: "Measure from here" }).isDisabled());
});

playTest("a small phone has everything in view either way up, and a thumb can slide", { ...PHONE, viewport: { width: 390, height: 664 } }, IN_PLAY, async (page) => {
  await measure(page);
  await page.keyboard.press(",");
  for (const [width, height] of [[664, 390], [844, 340], [390, 664]]) {
    await page.setViewportSize({ width, height });
    assert.deepEqual(await outOfView(page), []);
    assert.ok(Number((await page.locator("canvas").boundingBox())?.height) > 200);

    const [left, right] = ["Left", "Right"].map((name) => page.getByRole("button", { name, exact: true }));
    const lift = await hold(left, right);
    await page.locator("[name=Right].down").waitFor();
    await page.locator("[name=Left]:not(.down)").waitFor();
    await lift();
    await page.locator("#pad .down").waitFor({ state: "detached" });
  }
});
