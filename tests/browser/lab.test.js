// Playing in the jump lab, by real key presses and touches.

import assert from "node:assert/strict";
import { PHONE } from "./harness.js";
import { button, choose, demo, demos, lastLane, peaks, shown, step } from "./lab.js";
import { MARKUP, hangtime, pageTest } from "./support.js";
import { hold, tap } from "./touch.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {[string, object, (page: Page) => Promise<() => Promise<unknown>>][]} Each presses, and gives the release. */
const PRESSES = [
  ["keyboard", {}, (page) => page.keyboard.down("Space").then(() => () => page.keyboard.up("Space"))],
  ["touch", PHONE, (page) => hold(button(page, "Jump"))],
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
  const game = demo("Metroid");
  await choose(page, game.name);
  assert.equal(await page.locator("#lab pre").textContent(), hangtime("export", game.model, "--to", "js"));

  await button(page, "Pause").click();
  await page.getByRole("slider", { name: "Play holds the button for" }).fill("12");
  await page.getByRole("slider", { name: "Play holds the button for" }).press("ArrowRight");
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
  assert.ok(Math.abs(ntsc + demo("Metroid").takeoff_delay - 60.6) < 1 && Math.abs(pal - 50.4) < 1, `${ntsc} and ${pal} frames`);
});

pageTest("it says what it lacks, and a game's section sends it there", PHONE, async (page) => {
  await tap(page.locator("#overview").getByRole("link", { name: "Épée" }));
  await tap(page.locator(".game[open]").getByRole("link", { name: "Try it in the jump lab" }));
  await page.locator(".lane", { hasText: /Épée[^]*walking wasn't measured/ }).waitFor();
  await choose(page, MARKUP);
  assert.doesNotMatch(await page.locator(".lane").last().innerText(), /walking wasn't measured/);
  await tap(page.getByRole("button", { name: "Remove Épée" }));
  await page.getByLabel("Add a game").fill("long");
  await tap(page.getByRole("option", { name: `${"Long".repeat(60)} (no model)` }));
  await page.locator("#lab-message", { hasText: "Long has no exact model" }).waitFor();
  assert.equal(await page.locator(".lane").count(), 3);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

pageTest("a ceiling is called a placeholder where no rule for it was measured", {}, async (page) => {
  const measured = demos.find((game) => game.ceiling_rule);
  assert.ok(measured);
  await choose(page, measured.name, MARKUP);
  const notes = (await page.locator(".lane p").allTextContents()).slice(-2);
  assert.deepEqual(notes.map((note) => /ceiling.*placeholder/.test(note)), [false, true]);
  assert.match(await page.locator("#lab pre").innerText(), /ceiling does here is a placeholder/);
});

pageTest("Play plays after Step, and Space jumps after a click on an arrow", {}, async (page) => {
  await choose(page, MARKUP);
  await button(page, "Step").click();
  await button(page, "Play").click();
  assert.ok((await peaks(page)).every((peak) => peak > 0));

  await button(page, "Reset").click();
  await button(page, "Right").click();
  await page.keyboard.press("Space");
  assert.ok((await peaks(page)).every((peak) => peak > 0));
});

pageTest("Space jumps, and doesn't scroll, after either link to the lab", {}, async (page) => {
  const jumps = async () => {
    await page.locator("#lab-stage:focus").waitFor();
    await page.keyboard.press("r");
    const top = await page.evaluate(() => scrollY);
    await page.keyboard.press("Space");
    assert.ok((await peaks(page)).every((peak) => peak > 0));
    assert.equal(await page.evaluate(() => scrollY), top);
  };
  await page.locator(".lane").nth(3).waitFor();
  await page.locator("nav a[href='#lab']").click();
  await jumps();
  await page.locator(".lane a").first().click();
  await page.locator(".game[open]").getByRole("link", { name: "Try it in the jump lab" }).press("Enter");
  await jumps();
});

pageTest("by touch, each tap on Step is one frame, with Jump held or not", PHONE, async (page) => {
  await choose(page, MARKUP);
  await tap(button(page, "Pause"));
  const lift = await hold(button(page, "Jump"));
  await tap(button(page, "Step"));
  assert.deepEqual(await lastLane(page, "frames", "height"), ["1", "4"]);
  await tap(button(page, "Step"));
  await lift();
  await tap(button(page, "Step"));
  assert.deepEqual(await lastLane(page, "frames", "height"), ["3", "11"]);
});

pageTest("typing in Add a game narrows a list, and adds or pauses nothing until Enter", {}, async (page) => {
  await page.locator(".lane").nth(3).waitFor();
  const [names, options] = [page.locator(".lane a"), page.locator("#lab-choices").getByRole("option")];
  const before = await names.allTextContents();
  await page.getByLabel("Add a game").pressSequentially("bros. SUPER");
  const listed = await options.allTextContents();
  assert.deepEqual(listed.toSorted(), demos.map(({ name }) => name).filter((name) => name.startsWith("Super Mario Bros.")).sort());
  assert.ok(listed.length > 1);
  assert.deepEqual([await names.allTextContents(), await button(page, "Pause").getAttribute("aria-pressed")], [before, "false"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.locator("#lab-stage:focus").waitFor();
  assert.equal(await names.last().textContent(), listed[1]);

  await page.getByLabel("Add a game").pressSequentially("epee");
  assert.deepEqual(await options.allTextContents(), ["Épée"]);
  await page.keyboard.type("z");
  assert.deepEqual(await options.allTextContents(), ["No game matches."]);
  await page.keyboard.press("Escape");
  assert.equal(await options.count(), 0);
});

pageTest("Play shows each game's full jump, with the table's height and frames, and units beside them", {}, async (page) => {
  const four = demos.slice(0, 4);
  await choose(page, ...four.map((game) => game.name));
  await button(page, "Play").click();
  await peaks(page);
  await page.waitForFunction(() => [...document.querySelectorAll("[data-shows=phase]")].every((cell) => cell.textContent === "ground"));
  assert.deepEqual((await shown(page, "peak")).map(Number), four.map((game) => game.max_height));
  assert.deepEqual((await shown(page, "frames")).map(Number), four.map((game) => game.air_frames));
  assert.deepEqual(await page.locator(".lane").first().locator("dt small").allTextContents(), ["px/tick", "px/frame", "px", "px", "frames"]);
});

for (const viewport of [{ width: 390, height: 664 }, { width: 664, height: 390 }, { width: 844, height: 390 }]) {
  pageTest(`at ${viewport.width} × ${viewport.height}, a room and every button are in view, and a thumb slides`, { viewport, hasTouch: true }, async (page) => {
    await choose(page, MARKUP);
    const outside = await page.locator("#lab-controls button, .lane:first-child canvas").evaluateAll((parts) =>
      parts.filter((part) => {
        const { left, top, right, bottom } = part.getBoundingClientRect();
        const isCovered = document.elementFromPoint((left + right) / 2, bottom - 2) !== part;
        return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || isCovered;
      }).map((part) => part.outerHTML),
    );
    assert.deepEqual(outside, []);
    const lift = await hold(button(page, "Left"), button(page, "Right"));
    await page.locator(".lane:last-child [data-shows=across]", { hasText: /^2\.000$/ }).waitFor();
    await lift();
  });
}
