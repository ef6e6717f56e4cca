// Times the opening of reports in Chromium and Firefox, and prints the result as Markdown. For Linux.
// usage: node experiments/scale/open.js BASELINE.html REPORT.html [VISITS]

import { readFileSync, readdirSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launch } from "../../tests/browser/browsers.js";

const ROUNDS = Number(process.argv[4] ?? 5);
const TICKS_A_SECOND = 100;
/** A browser is at rest when it uses at most a tick in this many milliseconds. */
const REST = 500;

/** The processor time so far of this process's descendants, which are the browser's, in ticks. */
function browserTicks() {
  const processes = readdirSync("/proc").flatMap((id) => {
    try {
      const fields = readFileSync(`/proc/${id}/stat`, "utf8").split(") ").at(-1)?.split(" ").map(Number) ?? [];
      return [{ id: Number(id), parent: fields[1], ticks: fields.slice(11, 15).reduce((sum, part) => sum + part) }];
    } catch {
      return [];
    }
  });
  /** @type {(id: number) => number} */
  const below = (id) => processes.filter(({ parent }) => parent === id).reduce((sum, child) => sum + child.ticks + below(child.id), 0);
  return below(process.pid);
}

/**
 * The processor's seconds from the start of an action until the page has drawn its result.
 * @param {import("playwright-core").Page} page
 * @param {() => Promise<unknown>} action
 */
async function cost(page, action) {
  let before = -Infinity;
  for (let tries = 0; tries < 40 && browserTicks() - before > 1; tries++) {
    before = browserTicks();
    await page.waitForTimeout(REST);
  }
  before = browserTicks();
  await action();
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  return (browserTicks() - before) / TICKS_A_SECOND;
}

/**
 * The costs of opening a report and of sorting its table.
 * @param {import("playwright-core").Browser} browser
 * @param {string} path
 */
async function visit(browser, path) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const opening = await cost(page, () => page.goto(pathToFileURL(path).href, { timeout: 0 }));
  await page.evaluate(() => document.querySelector("#overview")?.scrollIntoView());
  const sort = () => /** @type {HTMLElement} */ (document.querySelector("#overview thead button")).click();
  const sorting = await cost(page, () => page.evaluate(`(${sort})(), (${sort})()`));
  await page.close();
  return [opening, sorting];
}

const paths = process.argv.slice(2, 4);
/** @type {(title: string, values: number[], unit: string) => void} */
const print = (title, [baseline, ours], unit) =>
  console.log(`| ${title} | ${baseline.toFixed(2)} ${unit} | ${ours.toFixed(2)} ${unit} | ${(ours / baseline).toFixed(2)} |`);

console.log("| | Baseline | This report | Ratio |\n|---|--:|--:|--:|");
print("Size", paths.map((path) => statSync(path).size / 1e6), "MB");
for (const [name, start] of Object.entries(launch)) {
  const browser = await start();
  /** @type {number[][][]} */
  const visits = paths.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, path] of paths.entries()) visits[at].push(await visit(browser, path));
  }
  for (const [at, job] of ["Opening", "Sorting both ways"].entries()) {
    const medians = visits.map((all) => all.map((costs) => costs[at]).sort((a, b) => a - b)[Math.floor(ROUNDS / 2)]);
    print(`${job}, in ${name} ${browser.version().split(".")[0]}`, medians, "s");
  }
  await browser.close();
}
