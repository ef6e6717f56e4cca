// Starts the system's own Chromium or Firefox: the one on PATH, or the one that CHROMIUM or FIREFOX names.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

/**
 * @param {string} variable
 * @param {string} program
 */
function find(variable, program) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = process.env[variable] ?? folders.map((folder) => join(folder, program)).find(existsSync);
  assert.ok(path, `put ${program} on PATH, or set ${variable}`);
  return path;
}

/** @type {Record<string, () => Promise<import("playwright-core").Browser>>} */
export const launch = {
  chromium: () =>
    chromium.launch({
      executablePath: find("CHROMIUM", "chromium"),
      args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
    }),
  // This channel is a stock Firefox, over WebDriver BiDi. Playwright 1.66 sends it a command that Firefox 153 lacks.
  firefox: () =>
    firefox.launch({
      executablePath: find("FIREFOX", "firefox-esr"),
      channel: "moz-firefox",
      // As on a phone, and in headless Chromium, a scroll bar takes no room.
      firefoxUserPrefs: { "ui.useOverlayScrollbars": 1 },
    }),
};
