// Getting rows and plots out of the report, and finding the rows to take.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { collection, collectionTest, rows } from "./collection.js";
import { MARKUP, folder, hangtime, pageTest } from "./support.js";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {import("playwright-core").Locator} Locator
 */

const listed = (/** @type {Page} */ page) => page.locator("#overview tbody th").allTextContents();
const jumps = rows.filter((row) => row.status === "ok");

/** @type {(button: Locator) => Promise<[name: string, bytes: Buffer]>} */
async function downloadBy(button) {
  const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return [download.suggestedFilename(), readFileSync(await download.path())];
}

collectionTest("the listed rows download as CSV, those not yet shown too, and analyze --where lists the same", {}, async (page) => {
  const button = page.getByRole("button", { name: "Download these rows as CSV" });
  const [name, all] = await downloadBy(button);
  assert.deepEqual([name, all.toString().trim().split("\r\n").length], ["games.csv", rows.length + 1]);

  const filter = "jumps max height > 100 console!=gb | jumps developer=studio 1";
  await page.getByLabel("Filter").fill(filter);
  const [header, ...lines] = (await downloadBy(button))[1].toString().trim().split("\r\n").map((line) => line.split(","));
  const expected = jumps.filter((row) => (Object(row).max_height > 100 && row.console !== "gb") || row.developer === "Studio 1");
  assert.ok(expected.length > 0);
  assert.deepEqual(
    lines.map((line) => [line[0], Number(line[header.indexOf("max_height")])]),
    expected.map((row) => [row.name, Object(row).max_height]),
  );
  hangtime("analyze", collection, "--where", filter, "--out", join(folder, "where"));
  const { games } = JSON.parse(readFileSync(join(folder, "where", "analysis.json"), "utf8"));
  assert.deepEqual(games.map((/** @type {{name: string}} */ game) => game.name), expected.map((row) => row.name).sort());
});

pageTest("a downloaded name stays text, and analyze reads the file", {}, async (page) => {
  await page.getByLabel("Filter").fill(MARKUP);
  const [, bytes] = await downloadBy(page.getByRole("button", { name: "Download these rows as CSV" }));
  writeFileSync(join(folder, "games.csv"), bytes);
  assert.ok(bytes.toString().includes(",'=1+1"));
  assert.match(hangtime("analyze", join(folder, "games.csv"), "--out", join(folder, "downloaded")), /Jumps analysed: 2 of 2/);
});

collectionTest("every plot saves as SVG and PNG, with its key", {}, async (page) => {
  await page.getByLabel("Plots").check();
  for (const place of ["#jumps", "div:has(> #plot-arcs)", "div:has(> #plot-points)", "#figure-shape"]) {
    const [name, svg] = await downloadBy(page.locator(place).getByRole("button", { name: "Save as SVG" }));
    const words = await page.evaluate((svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement.textContent, svg.toString());
    assert.ok(name.endsWith(".svg"));
    assert.match(words ?? "", place === "#figure-shape" ? /1: .* \(\d+\)/ : /Colours show “console”:gb \(45\)gba \(45\)nes \(45\)/);

    const [, png] = await downloadBy(page.locator(place).getByRole("button", { name: "Save as PNG" }));
    const colours = await page.evaluate(async (base64) => {
      const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
      await image.decode();
      const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(image.width, image.height).getContext("2d"));
      pen.drawImage(image, 0, 0);
      const pixels = new Set(new Uint32Array(pen.getImageData(0, 0, image.width, image.height).data.buffer));
      return [0xffffffff, 0xffb27200, 0xff009fe6].map((colour) => pixels.has(colour));
    }, png.toString("base64"));
    assert.deepEqual(colours, [true, true, true], `${place}: white, blue and orange`);
  }
});

collectionTest("copied rows keep their columns, and a doubtful one its colour", {}, async (page) => {
  await page.getByLabel("Filter").fill("to check");
  const copied = await page.evaluate(() => {
    const [first, second] = document.querySelectorAll("#overview tbody tr");
    getSelection()?.setBaseAndExtent(first, 0, second, second.childNodes.length);
    const event = new ClipboardEvent("copy", { clipboardData: new DataTransfer(), bubbles: true });
    first.dispatchEvent(event);
    return ["text/plain", "text/html"].map((type) => event.clipboardData?.getData(type) ?? "");
  });
  const lines = copied[0].split("\r\n").slice(0, -1).map((line) => line.split("\t"));
  assert.deepEqual(lines.map((line) => [line[0], line.length]), ["game", "Quest 17", "Quest 29"].map((name) => [name, lines[0].length]));
  assert.equal(lines[1][lines[0].indexOf("max height (px)")], String(Object(rows[17]).max_height));
  assert.match(copied[1], /<td style="background-color: rgb\(255, 246, 224\);">Quest 17/);
});

collectionTest("paper gets every listed row and every column, in colour", {}, async (page) => {
  await page.getByText("Choose columns").click();
  await page.getByRole("button", { name: "All columns" }).click();
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  assert.equal((await listed(page)).length, rows.length);
  // Playwright can't give Firefox the print styles, so they are made to apply to the screen.
  await page.evaluate(() => {
    for (const rule of document.styleSheets[0].cssRules) if (rule instanceof CSSMediaRule && rule.conditionText === "print") rule.media.mediaText = "all";
  });
  await page.setViewportSize({ width: 760, height: 900 });
  const [right, adjust] = await page.locator("#overview").evaluate((table) => [table.getBoundingClientRect().right, getComputedStyle(table).printColorAdjust]);
  assert.ok(Number(right) <= 760, `${right}`);
  assert.equal(adjust, "exact");
});

collectionTest("each of many developers has a look of its own, and rows that weren't analysed aren't plotted", {}, async (page) => {
  await page.getByLabel("Plots").check();
  await page.locator("#plots [name=colour]").selectOption("developer");
  await page.locator("#plots [name=x]").selectOption("year");
  await page.locator("#plots [name=y]").selectOption("year");
  const developers = new Set(jumps.map((row) => row.developer));
  const looks = await page.locator("#plot-arcs .marks polyline").evaluateAll((lines) => lines.map((line) => getComputedStyle(line).stroke));
  assert.ok(developers.size > 14);
  assert.equal(new Set(looks).size, developers.size);
  assert.equal(await page.locator("#plot-arcs .key li:not(.note)").count(), developers.size);
  assert.equal(await page.locator("#plot-points .marks > :is(circle, polygon)").count(), jumps.length);
  assert.match(await page.locator("#plot-points .key").innerText(), /15 not shown: not analysed/);
});

collectionTest("a menu narrows the list by a column's values, and an empty list says why", {}, async (page) => {
  await page.getByLabel("Narrow by").selectOption("developer");
  await page.getByLabel("Value", { exact: true }).selectOption("Studio 3");
  const own = rows.filter((row) => row.developer === "Studio 3").map((row) => row.name);
  assert.deepEqual(await listed(page), own);
  await page.reload();
  assert.deepEqual([await listed(page), await page.getByLabel("Value", { exact: true }).inputValue()], [own, "Studio 3"]);

  for (const [filter, reason] of [
    ['"quest 148"', "The filter matches 1, but the menus and tabs above hide them."],
    ["hieght>3", "No column with values is named “hieght”"],
    ["year<1900", "The values of year run from 1985 to 1994."],
    ["console=snes", "The values of console are nes, gb, gba."],
    ["gb dragon", "No game mentions “dragon”."],
    ["gb nes", "none matches them all"],
  ]) {
    await page.getByLabel("Filter").fill(filter);
    assert.ok((await page.locator("#nothing").innerText()).includes(reason), `${filter}: ${await page.locator("#nothing").innerText()}`);
  }
});

collectionTest("a game's page names its clusters, and marks each cell that a doubt withholds", {}, async (page) => {
  const analysis = JSON.parse(readFileSync(join(collection, "analysis.json"), "utf8"));
  const cluster = analysis.clusters["Quest 17"];
  await page.locator("#overview").getByRole("link", { name: "Quest 17", exact: true }).click();
  const game = page.locator(".game[open]");
  assert.ok((await game.locator(".clusters").innerText()).includes(`${cluster}: ${analysis.unscaled.clusters[cluster - 1].name}`));
  assert.equal(await game.locator("dt[data-column=run_speed] + dd").innerText(), "withheld");
  await game.getByText("1 value withheld").click();
  assert.match(await game.locator(".withheld").innerText(), /run speed\s+2\.5 px\/tick\s+it is only a range/);
});
