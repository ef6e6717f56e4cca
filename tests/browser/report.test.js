// report.html in real Chromium, offline.
//
// HANGTIME_OUT is the output of `hangtime run` on the demo cartridges. HANGTIME (the program) and CHROMIUM override
// where those are looked for, and SCREENSHOTS names a folder in which to leave pictures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const { HANGTIME = "target/debug/hangtime", HANGTIME_OUT, CHROMIUM, SCREENSHOTS, PATH = "" } = process.env;
assert.ok(HANGTIME_OUT, "set HANGTIME_OUT to the output of `hangtime run`");
const executablePath = CHROMIUM ?? PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
assert.ok(executablePath, "put chromium on PATH, or set CHROMIUM");

const MARKUP = `</script><img src=x onerror=alert(1)> & {{games}}`;
const folder = mkdtempSync(join(tmpdir(), "report-"));
writeFileSync(
  join(folder, "mine.csv"),
  `name,developer,status,detail,warnings,min_hold,max_hold,max_height,up_fixed_reset,up_fixed_multiplier,\
up_fixed_gravity,down_reset,down_multiplier,down_gravity
${MARKUP},${MARKUP},ok,${MARKUP},${MARKUP},1,1,9,1.5,0,0.125,0,0,0.125
Épée,${MARKUP},ok,,,1,1,200,10,0,0.25,0,0,0.25
${"Long".repeat(60)},,failed,Mapper 99 is not supported.
`,
);
execFileSync(HANGTIME, ["analyze", HANGTIME_OUT, join(folder, "mine.csv"), "--out", folder]);
const demos = readdirSync(join(HANGTIME_OUT, "games")).length;

const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const browser = await chromium.launch({ executablePath, args });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * A test on a fresh page, which also fails on any error, dialog or request.
 * @param {string} name
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(page: import("playwright-core").Page) => Promise<void>} check
 */
function pageTest(name, options, check) {
  test(name, async () => {
    const page = await browser.newPage({ offline: true, viewport: { width: 1400, height: 900 }, ...options });
    const url = pathToFileURL(join(folder, "report.html")).href;
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    await page.goto(url);
    await check(page);
    if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name.split(/\W+/, 3).join("-")}.png`) });
    assert.deepEqual(faults, []);
    await page.close();
  });
}

pageTest("numbers sort as numbers, with empty cells last both ways", {}, async (page) => {
  const column = (await page.locator("#overview thead th").allTextContents()).indexOf("max height") + 1;
  const cells = page.locator(`#overview tbody tr > :nth-child(${column})`);
  const upward = (await cells.allTextContents()).filter(Boolean).sort((a, b) => Number(a) - Number(b));
  assert.deepEqual([upward.length, upward[0], upward.at(-1)], [demos + 2, "9", "200"]);
  await page.getByRole("button", { name: "max height", exact: true }).click();
  assert.deepEqual(await cells.allTextContents(), [...upward, ""]);
  await page.keyboard.press("Enter");
  assert.deepEqual(await cells.allTextContents(), [...upward.toReversed(), ""]);
});

pageTest("the filter ignores accents, and a link to a hidden game clears it", {}, async (page) => {
  await page.getByLabel("Filter").fill("OK epee");
  assert.deepEqual(await page.locator("#overview tbody th:visible").allTextContents(), ["Épée"]);
  assert.equal(await page.locator("#shown").textContent(), `1 of ${demos + 3}`);
  assert.equal(await page.locator(".game:visible").count(), 1);
  await page.locator("#overview").getByRole("link", { name: "Épée" }).click();
  await page.locator(".game[open] .nearest a").first().click();
  assert.equal(await page.locator(".game[open]:visible").count(), 2);
});

pageTest("a measured game shows its screenshot, arcs and fit", {}, async (page) => {
  await page.locator("#overview tbody a").first().click();
  const game = page.locator(".game[open]");
  const width = await game.locator("img").evaluate(async (/** @type {HTMLImageElement} */ image) => {
    await image.decode();
    return image.naturalWidth;
  });
  assert.equal(width, 256);
  assert.ok((await game.locator("svg circle").count()) > 10);
  assert.match(await game.innerText(), /re-creation[^]*Markers are measured[^]*up-fixed[^]*fit rmse[^]*Nearest jumps/);
});

pageTest("names stay text, and failures have their reason, without the script", { javaScriptEnabled: false }, async (page) => {
  assert.ok((await page.locator("#overview tbody th").allTextContents()).includes(MARKUP));
  assert.equal(await page.locator("img[src=x]").count(), 0);
  assert.match(await page.locator("#missing").innerText(), /LongLong\w+\s+failed\s+Mapper 99 is not supported\./);
});

pageTest("figures are valid SVG whose text neither collides nor leaves the page", {}, async (page) => {
  const names = readdirSync(join(folder, "figures")).filter((name) => name.endsWith(".svg"));
  assert.equal(await page.locator("#figures svg").count(), names.length);
  const files = names.map((name) => readFileSync(join(folder, "figures", name), "utf8"));
  const faults = await page.evaluate((files) => {
    const invalid = files.filter((svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("parsererror"));
    const misplaced = [...document.querySelectorAll("#figures svg")].flatMap((svg) => {
      const edge = svg.getBoundingClientRect();
      const texts = [...svg.querySelectorAll("text")].map((text) => ({ text, box: text.getBoundingClientRect() }));
      /** @type {(a: DOMRect, b: DOMRect) => boolean} */
      const collide = (a, b) => a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
      return texts
        .filter(({ box }, index) => {
          const outside = box.left < edge.left || box.right > edge.right || box.bottom > edge.bottom;
          return outside || texts.slice(0, index).some((other) => collide(box, other.box));
        })
        .map(({ text }) => `${svg.ariaLabel}: ${text.textContent}`);
    });
    return [...invalid, ...misplaced];
  }, files);
  assert.deepEqual(faults, []);
});

pageTest("a phone's page never scrolls sideways", { viewport: { width: 360, height: 740 }, hasTouch: true }, async (page) => {
  await page.locator("details").evaluateAll((all) => all.forEach((details) => details.setAttribute("open", "")));
  await page.locator("#overview tbody a").first().tap();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
