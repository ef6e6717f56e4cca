// The list of games: its table, its filter and its contact sheet.

import assert from "node:assert/strict";
import { PICTURED, collectionTest, rows } from "./collection.js";
import { PHONE } from "./harness.js";
import { MARKUP, demoCount, pageTest } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const doubtful = rows.filter((row) => row.warnings && !row.review);
const namesOf = (/** @type {{name: string}[]} */ some) => some.map((row) => row.name);
const listed = (/** @type {Page} */ page) => page.locator("#overview tbody th").allTextContents();
const headings = (/** @type {Page} */ page) => page.locator("#overview thead th").allTextContents();

/** @type {(page: Page, text: string) => Promise<string[]>} */
async function filter(page, text) {
  await page.getByLabel("Filter").fill(text);
  return listed(page);
}

pageTest("numbers sort as numbers, with empty cells last both ways", {}, async (page) => {
  const cells = page.locator(`#overview tbody tr > :nth-child(${(await headings(page)).indexOf("max height px") + 1})`);
  const upward = (await cells.allTextContents()).filter(Boolean).sort((a, b) => Number(a) - Number(b));
  assert.deepEqual([upward.length, upward[0], upward.at(-1)], [demoCount + 2, "9", "200"]);
  await page.getByRole("button", { name: "max height px", exact: true }).click();
  assert.deepEqual(await cells.allTextContents(), [...upward, ""]);
  await page.keyboard.press("Enter");
  assert.deepEqual(await cells.allTextContents(), [...upward.toReversed(), ""]);
});

pageTest("the table opens with a few columns, and each has its own unit and meaning", {}, async (page) => {
  const usual = await headings(page);
  assert.ok(usual.length <= 12 && !usual.includes("console "), usual.join());
  assert.equal(usual[usual.indexOf("min height px") + 1], "max height px");
  assert.ok(usual.includes("takeoff speed px/tick") && usual.includes("fall gravity px/tick²"));
  await page.getByRole("button", { name: "min height px" }).hover();
  assert.equal(await page.locator("#meaning").innerText(), "min height (px): The peak of the lowest jump");

  await page.getByText("Choose columns").click();
  await page.getByRole("checkbox", { name: /^down gravity \(px\/frame²\) Gravity in the fall/ }).check();
  assert.deepEqual((await headings(page)).filter((heading) => !usual.includes(heading)), ["down gravity px/frame²"]);
  await page.getByRole("button", { name: "All columns" }).click();
  const meanings = await page.locator("#overview thead button").evaluateAll((all) => all.map((button) => button.getAttribute("title")));
  assert.ok(meanings.length > 40 && meanings.every(Boolean));
  await page.getByRole("button", { name: "The usual columns" }).click();
  assert.deepEqual(await headings(page), usual);
});

pageTest("the filter ignores case and accents, and a game that it hides still opens", {}, async (page) => {
  assert.deepEqual(await filter(page, MARKUP), [MARKUP, "Épée"]);
  assert.deepEqual(await filter(page, "OK epee"), ["Épée"]);
  assert.equal(await page.locator("#shown").textContent(), `1 of ${demoCount + 3}`);
  await page.locator("#overview").getByRole("link", { name: "Épée" }).click();
  const other = page.locator(".game[open] .nearest a").first();
  const name = await other.innerText();
  await other.click();
  assert.equal(await page.locator(".game[open]").getAttribute("aria-label"), name);
});

collectionTest("a filter on a count's words gives that count", {}, async (page) => {
  const jumpless = namesOf(rows.filter((row) => row.status === "no_jump"));
  assert.equal(await page.locator(".counts .no_jump").innerText(), "15 no jump");
  for (const text of ["no jump", " No  Jump", "no_jump", "no-jump", '"no jump"']) assert.deepEqual(await filter(page, text), jumpless);
  assert.deepEqual(await filter(page, "to check"), namesOf(doubtful));
  await page.locator(".counts .no_jump").click();
  assert.deepEqual(await listed(page), jumpless);
});

collectionTest("the filter compares numbers, and reads columns that aren't ours", {}, async (page) => {
  const high = rows.filter((row) => Number(Object(row).max_height) > 60);
  assert.deepEqual(await filter(page, "max_height > 60"), namesOf(high));
  assert.deepEqual(await filter(page, "max height>60 snowy"), namesOf(high.filter((row) => row.Remark)));
  assert.deepEqual(await filter(page, 'remark:"a snowy jump"'), namesOf(rows.filter((row) => row.Remark)));
  assert.deepEqual(await filter(page, "nowhere"), []);
  await page.getByRole("link", { name: "Show them all" }).click();
  assert.equal(await page.locator("#shown").textContent(), "150 of 150");
});

collectionTest("consoles have a column, a filter, colours and figures", {}, async (page) => {
  const forGameBoy = namesOf(rows.filter((row) => row.console === "gb"));
  assert.ok((await headings(page)).includes("console "));
  assert.deepEqual(await filter(page, "GB"), forGameBoy);
  await filter(page, "");
  await page.getByLabel("Console", { exact: true }).selectOption("gb");
  assert.deepEqual(await listed(page), forGameBoy);
  assert.deepEqual(await page.locator("#jumps .key li:not(.note)").allTextContents(), ["gb (45)", "gba (45)", "nes (45)"]);
  assert.equal(await page.locator("#figure-arcs-console-gb, #figure-by-console").count(), 2);
});

collectionTest("doubtful rows are counted, marked, put in words and filtered", {}, async (page) => {
  assert.equal(await page.locator(".counts .doubtful").innerText(), `${doubtful.length} to check`);
  const rowOf = (/** @type {number} */ number) => page.locator("#overview tbody tr").nth(number);
  const statuses = await Promise.all([4, 5, 17].map((number) => rowOf(number).locator(".status").innerText()));
  assert.deepEqual(statuses.map((text) => text.trim()), [
    "ok",
    "ok checked by you The player may have hit a ceiling",
    "to check The height is erratic. From a later release",
  ]);
  const tintOf = (/** @type {number} */ number) => rowOf(number).evaluate((row) => getComputedStyle(row).backgroundColor);
  assert.notEqual(await tintOf(17), await tintOf(4));

  await page.locator(".counts .doubtful").click();
  assert.deepEqual(await listed(page), namesOf(doubtful));
  const erratic = namesOf(doubtful.filter((row) => row.warnings.includes("erratic")));
  await page.locator("#checks").getByRole("link", { name: `${erratic.length} The height is erratic` }).click();
  assert.deepEqual(await listed(page), erratic);
});

for (const [device, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  collectionTest(`a ${device}'s contact sheet has pictures and arcs, with doubtful games first`, options, async (page) => {
    await page.getByRole("link", { name: "Review the games by their pictures" }).click();
    await page.locator("#more").click();
    const names = await page.locator(".card b").allTextContents();
    assert.deepEqual(names, namesOf([...doubtful, ...rows.filter((row) => !doubtful.includes(row))]));
    assert.equal(await page.locator(".card:has(polyline)").count(), 135);
    const card = page.locator(".card").first();
    assert.match(await card.innerText(), new RegExp(`px\\s+${PICTURED}\\s+to check The height is erratic`));
    assert.equal(await card.locator("img").evaluate((image) => getComputedStyle(image).objectFit), "contain");

    await card.click();
    const stretch = await page.locator(".game[open] img").evaluate(async (/** @type {HTMLImageElement} */ image) => {
      await image.decode();
      return image.width / image.height / (image.naturalWidth / image.naturalHeight);
    });
    assert.ok(Math.abs(stretch - 1) < 0.01, `${stretch}`);
    assert.match(await page.locator(".game[open]").innerText(), /Scripts[^\n]*: start\.txt\./);
    await page.getByRole("button", { name: "Next game" }).click();
    assert.equal(await page.locator(".game[open]").getAttribute("aria-label"), names[1]);
  });
}

collectionTest("two Tabs lead from the filter to a row, and arrows go on from there", {}, async (page) => {
  const focused = () => page.locator(":focus").innerText();
  await page.getByText("Choose columns").click();
  await page.getByRole("button", { name: "All columns" }).click();
  await filter(page, "quest");
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  assert.equal((await focused()).trim(), "status");
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "Quest 0");
  await page.keyboard.press("ArrowDown");
  assert.equal(await focused(), "Quest 1");
  await page.keyboard.press("End");
  assert.equal(await focused(), "Quest 149");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator("#overview :focus").count(), 0);
});
