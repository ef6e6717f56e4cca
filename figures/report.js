// Photographs a report's opening and its contact sheet.
// usage: node figures/report.js REPORT.html FOLDER

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "../tests/browser/browsers.js";

const [report, folder] = process.argv.slice(2);
const browser = await launch.chromium();
const page = await browser.newPage({ viewport: { width: 1200, height: 1100 }, deviceScaleFactor: 1.5 });

/** @type {(name: string, last: string) => Promise<void>} From the top of the window to the foot of an element. */
async function photograph(name, last) {
  const height = await page.locator(last).evaluate((part) => part.getBoundingClientRect().bottom + 6);
  await page.screenshot({ path: join(folder, name), clip: { x: 0, y: 0, width: 1200, height } });
}

await page.goto(pathToFileURL(report).href);
await photograph("report.png", "#summary");
await page.getByRole("link", { name: "Review the games by their pictures" }).click();
await page.mouse.move(0, 0);
await photograph("sheet.png", ".card:nth-child(6)");
await browser.close();
