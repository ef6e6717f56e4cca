// Photographs the jump lab in mid-jump.
// usage: node figures/lab.js REPORT.html PICTURE.png

import { pathToFileURL } from "node:url";
import { launch } from "../tests/browser/browsers.js";

const GAMES = ["Super Mario Bros.", "Mega Man 2", "Metroid", "Castlevania"];
/** Keys, and the frames for which they are held. @type {[string[], number][]} */
const MOVES = [
  [["ArrowLeft"], 40],
  [[], 30],
  [["ArrowRight", "z"], 37],
];

const [report, path] = process.argv.slice(2);
const browser = await launch.chromium();
const page = await browser.newPage({ viewport: { width: 1200, height: 1000 }, deviceScaleFactor: 1.5 });
await page.goto(pathToFileURL(report).href);
for (const game of GAMES) {
  const label = `${game} (re-creation)`;
  await page.getByLabel("Add a game").fill(label);
  await page.keyboard.press("Enter");
  await page.locator("#lab-stage:focus .lane:last-child", { hasText: label }).waitFor();
}
await page.keyboard.press("p");
for (const [keys, frames] of MOVES) {
  for (const key of keys) await page.keyboard.down(key);
  for (let frame = 0; frame < frames; frame++) await page.keyboard.press(".");
  for (const key of keys) await page.keyboard.up(key);
}
await page.locator("#lab-stage").blur();
await page.addStyleTag({ content: "#lab { padding: 0 1rem 1rem } #lab h2 { padding-top: 0.5rem }" });
await page.locator("#lab").screenshot({ path });
await browser.close();
