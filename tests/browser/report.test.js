// The report's opening, and its games' pages.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { collectionTest, rows } from "./collection.js";
import { PHONE } from "./harness.js";
import { demos } from "./lab.js";
import { MARKUP, demoCount, folder, pageTest, testsOf } from "./support.js";
import { tap } from "./touch.js";

collectionTest("the first screen has what was found, every jump, and what needs checking", {}, async (page) => {
  const heights = rows.map((row) => Object(row).max_height).filter(Boolean).sort((a, b) => a - b);
  const range = `A median of ${heights[67]} px, from ${heights[0]} px \\(Quest \\d+\\) to 162 px \\(Quest 148\\)`;
  assert.match(await page.locator("#found").innerText(), new RegExp(range));
  assert.match(await page.locator("#found").innerText(), /\d px on gb \(45 jumps\), \d+ px on gba \(45 jumps\), \d+ px on nes/);
  assert.equal(await page.locator("#jumps polyline").count(), heights.length);
  assert.match(await page.locator("#checks").innerText(), /6\s+The player may have hit a ceiling/);
  for (const part of ["#found", "#jumps", "#checks ul"]) {
    assert.ok(await page.locator(part).evaluate((part) => part.getBoundingClientRect().bottom < innerHeight), part);
  }
});

collectionTest("the summary explains the page's words", {}, async (page) => {
  assert.match(await page.locator("#found").innerText(), /A longer press jumps higher in 0 of 135\. Such a jump “has control”/);
  await page.getByText("What the words on this page mean").click();
  assert.match(await page.locator("#terms").innerText(), /The paper\s+Summerville[^]*Exact model[^]*Tick\s+One run/);
});

collectionTest("loading makes no game's pictures, and only the list's first rows", {}, async (page) => {
  assert.equal(await page.locator(".game :is(img, svg, dl)").count(), 0);
  assert.equal(await page.locator("#figures svg").count(), 1);
  assert.ok((await page.locator("#overview tbody tr").count()) < rows.length);
  await page.locator("#overview tbody a").last().scrollIntoViewIfNeeded();
  await page.locator("#overview").getByRole("link", { name: "Quest 149" }).waitFor();
});

pageTest("a measured game opens on its screenshot and arcs, and goes on to its fit", {}, async (page) => {
  await page.locator("#overview tbody a").first().click();
  const game = page.locator(".game[open]");
  const [width, bottom] = await game.locator("img").first().evaluate(async (/** @type {HTMLImageElement} */ image) => {
    await image.decode();
    return [image.naturalWidth, image.getBoundingClientRect().bottom];
  });
  assert.ok(width === 256 && bottom < 500, `${width}, ${bottom}`);
  assert.ok((await game.locator("svg circle").count()) > 10);
  assert.match(await game.innerText(), /re-creation[^]*Markers are measured[^]*Variables in RAM[^]*Nearest jumps[^]*fit rmse[^]*up-fixed/);
});

collectionTest("the counts add up to the total, and a row with no jump gives its reason", {}, async (page) => {
  assert.match((await page.locator(".counts").innerText()).replace(/\s+/g, " "), /^150 games = 135 jumps \+ 15 no jump Among them: 12 to check$/);
  assert.match(await page.locator("#overview tbody tr").nth(9).innerText(), /no jump\s+Nothing lifts the player\./);
});

for (const [device, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  pageTest(`on a ${device}, a game opens on its height, and on a ruler in the picture of its peak`, options, async (page) => {
    const [{ name, max_height }] = demos;
    await page.locator("#overview").getByRole("link", { name, exact: true }).click();
    const game = page.locator(".game[open]");
    assert.match(await game.locator(".headline").innerText(), new RegExp(`^${max_height} px high`));
    const ruler = game.getByRole("img", { name: `A ruler from the ground: ${max_height} px` });
    assert.ok(await ruler.evaluate((svg) => svg.getBoundingClientRect().bottom < innerHeight));
    assert.ok((await game.locator(".account p:visible").count()) < 12);
  });
}

pageTest("names stay text in the list, on the cards and on a game's page", {}, async (page) => {
  await page.getByLabel("Pictures").check();
  await page.locator(".card", { hasText: MARKUP }).click();
  assert.ok((await page.locator(".game[open] h2").innerText()).startsWith(MARKUP));
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

// Playwright can't turn Firefox's scripts off. A browser without them takes a <noscript> for any other element.
const scriptless = join(folder, "scriptless.html");
const html = readFileSync(join(folder, "report.html"), "utf8");
writeFileSync(scriptless, html.replace(/<script[^]*?<\/script>/g, "").replace(/<(\/?)noscript>/g, "<$1no-script>"));

testsOf(scriptless)("without the script, there is a table, each game opens, and failures have their reason", {}, async (page) => {
  const names = await page.locator("#plain tbody th").allTextContents();
  assert.ok(names.includes(MARKUP) && names.length === demoCount + 3);
  assert.equal(await page.locator("img[src=x]").count(), 0);
  await page.locator("#missing summary").click();
  assert.match(await page.locator("#missing").innerText(), /LongLong\w+\s+failed\s+Mapper 99 is not supported\./);
  await page.locator("#plain a").first().click();
  await page.getByAltText(`The screen of ${names[0]}`).waitFor();
  await page.getByRole("link", { name: "Close" }).click();
  assert.equal(await page.locator(".game:visible").count(), 0);
});

pageTest("a phone's page never scrolls sideways", PHONE, async (page) => {
  const widthOf = (/** @type {string} */ selector) => page.locator(selector).evaluate((part) => part.scrollWidth);
  await page.locator("main details").evaluateAll((all) => all.forEach((details) => details.setAttribute("open", "")));
  for (const layout of ["Plots", "Pictures", "Table"]) {
    await page.getByLabel(layout, { exact: true }).check();
    assert.equal(await widthOf("html"), 360, layout);
  }
  for (const at of [0, -3, -1]) {
    await tap(page.locator("#overview tbody a").nth(at));
    await page.locator(".game[open] details").evaluateAll((all) => all.forEach((details) => details.setAttribute("open", "")));
    assert.equal(await widthOf(".game[open]"), 360);
    await tap(page.getByRole("link", { name: "Close" }));
    await page.locator(".game[open]").waitFor({ state: "detached" });
  }
});
