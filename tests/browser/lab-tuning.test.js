// The lab's sliders, and the engine code that it hands over.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PHONE } from "./harness.js";
import { button, choose, demo, demos, lastLane, peaks, step } from "./lab.js";
import { MARKUP, folder, hangtime, pageTest } from "./support.js";
import { drag, tap } from "./touch.js";

/** @typedef {import("playwright-core").Page} Page */

const LANGUAGES = [
  { label: "JavaScript", flag: "js", file: "jump.js" },
  { label: "C#", flag: "csharp", file: "Jump.cs" },
  { label: "GDScript", flag: "gdscript", file: "jump.gd" },
];

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
const slider = (page, name) => page.getByRole("slider", { name, exact: true });

/**
 * Runs the command that the lab shows, and gives the path of its model.
 * @param {Page} page
 * @param {string} model
 */
async function tuneAsShown(page, model) {
  const flags = /^hangtime tune model\.json (.*) >/.exec(await page.locator("#lab-command").innerText());
  assert.ok(flags);
  const tuned = join(folder, "tuned.json");
  writeFileSync(tuned, hangtime("tune", model, ...flags[1].split(" ")));
  return tuned;
}

pageTest("every demo game's code follows the sliders, and is what tune and export print", {}, async (page) => {
  for (const [at, game] of demos.entries()) {
    await choose(page, game.name);
    const figures = [["Height", 41 + 5 * at], ["To the apex", 30 - at], ["Fall", 12 + 2 * at], ["Run speed", 2.75], ["Coyote time", at], ["Buffer", 6]];
    // With every other game, the fall is left to follow the rise.
    for (const [name, value] of figures.filter(([name]) => name !== "Fall" || at % 2 === 0)) {
      await slider(page, String(name)).fill(String(value));
    }
    assert.deepEqual(await lastLane(page, "peak", "original"), [String(41 + 5 * at), String(game.max_height)], game.name);
    const { label, flag } = LANGUAGES[at % LANGUAGES.length];
    await page.locator("#lab").getByLabel("Language").selectOption({ label });
    const code = (await page.locator("#lab pre").textContent()) ?? "";
    assert.equal(code, hangtime("export", await tuneAsShown(page, game.model), "--to", flag));
    assert.doesNotMatch(code, /measured|predicted/);
  }
});

pageTest("the original jumps beside the tuned game until Original is pressed", PHONE, async (page) => {
  await choose(page, MARKUP);
  const [lane, measured] = [page.locator(".lane").last(), await page.locator("#lab pre").textContent()];
  await slider(page, "Height").press("ArrowRight");
  assert.equal(await page.locator("output[for=lab-height]").textContent(), "67 px, was 66");
  await slider(page, "Height").fill("132");
  await slider(page, "Run speed").fill("1.5");
  assert.ok(await lane.getByText("Tuned").isVisible());

  await page.keyboard.press("p");
  await page.keyboard.press("r");
  await page.locator("#lab-stage").focus();
  await step(page, 3, "ArrowRight", "x");
  assert.deepEqual(await lastLane(page, "across"), ["1.500"]);
  await step(page, 40, "z");
  assert.deepEqual(await lastLane(page, "peak", "original"), ["132", "66"]);

  await tap(button(page, "Original"));
  await lane.getByText("Tuned").waitFor({ state: "hidden" });
  assert.deepEqual([await lastLane(page, "peak"), await page.locator("#lab pre").textContent()], [["66"], measured]);
});

pageTest("a figure that can't be had is refused, and the last jump stays", {}, async (page) => {
  await choose(page, demo("Super Mario Bros. 2 - Luigi").name);
  await slider(page, "Height").fill("4");
  await slider(page, "To the apex").fill("60");
  const code = await page.locator("#lab pre").textContent();
  await slider(page, "Fall").fill("2");
  assert.match(await page.locator("#lab-refusal").innerText(), /can't be made to rise for 60 frames and fall for 2/);
  assert.equal(await page.locator("#lab pre").textContent(), code);
});

pageTest("a game's code is copied and downloaded in each language", {}, async (page) => {
  const game = demo("Metroid");
  await choose(page, game.name);
  await page.locator(".lane:last-child a").click();
  await page.locator(".game[open]").getByText("Its engine code").click();
  const panel = page.locator(".game[open] .code");
  await panel.evaluate((code) => code.append(document.createElement("textarea")));
  for (const { label, flag, file } of LANGUAGES) {
    const expected = hangtime("export", game.model, "--to", flag);
    await panel.getByLabel("Language").selectOption({ label });
    await panel.getByRole("button", { name: "Copy" }).click();
    await panel.getByText("Copied.").waitFor();
    await panel.locator("textarea").clear();
    await panel.locator("textarea").press("Control+v");
    assert.equal(await panel.locator("textarea").inputValue(), expected);

    const [download] = await Promise.all([page.waitForEvent("download"), panel.getByRole("button", { name: "Download" }).click()]);
    assert.deepEqual([download.suggestedFilename(), readFileSync(await download.path(), "utf8")], [file, expected]);
  }
});

pageTest("the code takes a scale, tuned or not, and is what the command beside it prints", {}, async (page) => {
  const game = demo("Metroid");
  await choose(page, game.name);
  const [lab, scale] = [page.locator("#lab"), page.locator("#lab").getByLabel("Scale")];
  /** @param {string} model */
  async function compare(model) {
    for (const [at, { label, flag }] of LANGUAGES.entries()) {
      const typed = ["4", "0.0625", "1"][(at + Number(model !== game.model)) % 3];
      await lab.getByLabel("Language").selectOption({ label });
      await scale.clear();
      await scale.pressSequentially(typed);
      const flags = ["--to", flag, ...(typed === "1" ? [] : ["--scale", typed])];
      assert.ok((await page.locator("#lab-command").innerText()).endsWith(`.json ${flags.join(" ")}`));
      assert.equal(await lab.locator("pre").textContent(), hangtime("export", model, ...flags));
    }
  }
  await compare(game.model);
  await slider(page, "Height").fill("50");
  await compare(await tuneAsShown(page, game.model));
  await scale.clear();
  await scale.press("0");
  await lab.getByText("Give a scale from 0.001 to 1000. The code is still for 4.").waitFor();
});

pageTest("a tuning outlasts more games and a reload, and Play then shows its full jump", {}, async (page) => {
  const [tuned, ...others] = [demo("Metroid"), ...demos.filter((game) => game !== demo("Metroid")).slice(0, 4)];
  await choose(page, tuned.name);
  await slider(page, "Height").fill("100");
  await choose(page, ...others.map((game) => game.name));
  await page.reload();
  await page.locator(".lane").nth(3).waitFor();
  assert.equal(await page.locator(".lane.is-tuned a").innerText(), tuned.name);
  await button(page, "Play").click();
  assert.equal((await peaks(page))[0], 100);
});

pageTest("after a slider is dragged, the arrow keys walk", {}, async (page) => {
  await choose(page, MARKUP);
  await slider(page, "Height").click();
  const height = await slider(page, "Height").inputValue();
  await page.keyboard.down("ArrowRight");
  await page.locator(".lane:last-child [data-shows=across]", { hasText: /^2\.000$/ }).waitFor();
  assert.equal(await slider(page, "Height").inputValue(), height);
});

pageTest("a finger that scrolls from a slider tunes nothing, and one that slides along it does", PHONE, async (page) => {
  await choose(page, MARKUP);
  const height = slider(page, "Height");
  await height.evaluate((slider) => slider.scrollIntoView({ block: "center" }));
  await drag(height, 0, -120);
  assert.deepEqual([await height.inputValue(), await page.locator(".lane.is-tuned").count()], ["66", 0]);
  await height.evaluate((slider) => slider.scrollIntoView({ block: "center" }));
  await drag(height, 60, 0);
  await page.locator(".lane.is-tuned").waitFor();
});

pageTest("a model that misses is called approximate on its page, in the lab and in its code, tuned or not", {}, async (page) => {
  await choose(page, MARKUP, "Épée");
  await slider(page, "Height").fill("80");
  const notes = (await page.locator(".lane p").allTextContents()).slice(-2);
  assert.deepEqual(notes.map((note) => note.includes("approximate")), [false, true]);
  assert.match(await page.locator("#lab pre").innerText(), /approximate/i);
  await page.locator(".lane:last-child a").click();
  await page.locator(".game[open]").getByText("Its model is approximate").waitFor();
});
