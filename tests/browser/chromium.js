// Starts the Chromium that is on PATH, or the one that CHROMIUM names.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export function launch() {
  const { CHROMIUM, PATH = "" } = process.env;
  const executablePath = CHROMIUM ?? PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
  assert.ok(executablePath, "put chromium on PATH, or set CHROMIUM");
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
  return chromium.launch({ executablePath, args });
}
