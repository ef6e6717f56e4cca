// The report's table, games and figures.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PHONE } from "./harness.js";
import { MARKUP, demoCount as demos, folder, pageTest } from "./support.js";
import { tap } from "./touch.js";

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
  const width = await game.locator("img").first().evaluate(async (/** @type {HTMLImageElement} */ image) => {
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

pageTest("a phone's page never scrolls sideways", PHONE, async (page) => {
  await page.locator("details").evaluateAll((all) => all.forEach((details) => details.setAttribute("open", "")));
  await tap(page.locator("#overview tbody a").first());
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

for (const map of ["pca", "tsne"]) {
  pageTest(`${map} points name their game on hover and open it on a click`, {}, async (page) => {
    /** @type {{games: ({name: string} & Record<string, number[]>)[]}} */
    const { games } = JSON.parse(readFileSync(join(folder, "analysis.json"), "utf8"));
    const figure = page.locator(`#figure-${map}`);
    await figure.scrollIntoViewIfNeeded();
    // The drawn markers, from left to right, each on its white halo. Names have wide ones.
    const markers = await figure.locator(":is(circle, polygon)[fill='#FFFFFF']").evaluateAll((halos) =>
      halos
        .map((halo) => halo.getBoundingClientRect())
        .filter(({ width, height }) => width < 1.5 * height)
        .map(({ x, y, width, height }) => [x + width / 2, y + height / 2]),
    );
    markers.sort((a, b) => a[0] - b[0]);
    games.sort((a, b) => a[map][0] - b[map][0]);
    assert.equal(markers.length, games.length);
    const named = [];
    for (const [x, y] of markers) {
      await page.mouse.move(x, y);
      named.push((await page.getByRole("tooltip").innerText()).split("\n"));
    }
    assert.deepEqual(new Set(named.flat()), new Set(games.map((game) => game.name)));
    assert.ok(named[0].includes(games[0].name));
    await page.mouse.click(markers[0][0], markers[0][1]);
    assert.ok((await page.locator(".game[open] > summary").innerText()).startsWith(named[0][0]));
    assert.ok(await page.getByRole("tooltip").isHidden());
  });
}
