// Times the opening of a report in Chromium and Firefox, and prints a row of a Markdown table for each. For Linux.
// usage: node experiments/speed/open.js REPORT.html

import { readFileSync, readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launch } from "../../tests/browser/browsers.js";

const TICKS_A_SECOND = 100;
/** A browser is at rest when it uses at most a tick in this many milliseconds. */
const REST = 500;

/** This process's descendants, which are the browser's, each with its processor time so far in ticks. */
function browserProcesses() {
  const processes = readdirSync("/proc").flatMap((id) => {
    try {
      const fields = readFileSync(`/proc/${id}/stat`, "utf8").split(") ").at(-1)?.split(" ").map(Number) ?? [];
      return [{ id: Number(id), parent: fields[1], ticks: fields.slice(11, 15).reduce((sum, part) => sum + part) }];
    } catch {
      return [];
    }
  });
  /** @type {(id: number) => typeof processes} */
  const below = (id) => processes.filter(({ parent }) => parent === id).flatMap((child) => [child, ...below(child.id)]);
  return below(process.pid);
}

function browserTicks() {
  return browserProcesses().reduce((sum, { ticks }) => sum + ticks, 0);
}

/** The peak memory of the browser's largest process. */
function browserMegabytes() {
  const statuses = browserProcesses().map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8"));
  return (Math.max(...statuses.map((status) => Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0))) * 1024) / 1e6;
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

for (const [name, start] of Object.entries(launch)) {
  const browser = await start();
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const opening = await cost(page, () => page.goto(pathToFileURL(process.argv[2]).href, { timeout: 0 }));
  await page.evaluate(() => document.querySelector("#overview")?.scrollIntoView());
  const sort = () => /** @type {HTMLElement} */ (document.querySelector("#overview thead button")).click();
  const sorting = await cost(page, () => page.evaluate(`(${sort})(), (${sort})()`));
  const version = browser.version().split(".")[0];
  console.log(`| ${name} ${version} | ${opening.toFixed(2)} | ${sorting.toFixed(2)} | ${browserMegabytes().toFixed(0)} |`);
  await browser.close();
}
