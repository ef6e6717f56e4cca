// The games that have a model, as `lab.rs` packed them into the page.

import { element, gameNames, inflate } from "../dom.js";

/**
 * @typedef {object} Facts
 * @property {"tuned" | "edited" | null} changed How its model.json came to differ from what was measured.
 * @property {boolean} isApproximate Whether its model misses some frames of the game.
 * @property {boolean} walks
 * @property {boolean} bumps Whether it has a rule for a ceiling.
 * @property {number} startFraction
 * @property {number} ticksPerFrame
 * @property {number | null} runSpeed In pixels a frame, before any tuning.
 * @property {number | null} coyoteTicks
 * @property {number | null} bufferTicks
 * @typedef {Facts & {id: string, name: string, code: string[], tunableCode: string[]}} Game
 *   The code is in JavaScript, C# and GDScript, and then in the same three with a scale.
 */

/** @type {Promise<{lines: string[], games: Record<string, Facts & {listings: string}>}>} */
const unpacked = inflate(element("#lab-games", HTMLScriptElement));

export async function playableIds() {
  return Object.keys((await unpacked).games);
}

/**
 * @param {string} id
 * @returns {Promise<Game | undefined>}
 */
export async function gameOf(id) {
  const { lines, games } = await unpacked;
  if (!games[id]) return undefined;
  /** @type {number[][]} */
  const listings = JSON.parse(games[id].listings);
  const texts = listings.map((listing) => listing.map((number) => `${lines[number]}\n`).join(""));
  return { ...games[id], id, name: gameNames.get(id) ?? "", code: texts.slice(0, 6), tunableCode: texts.slice(6) };
}

/**
 * Runs the very text that is shown, as a module.
 * @param {string[]} code
 * @returns {Promise<import("./player.js").Exported>}
 */
export function importController([javaScript]) {
  return import(`data:text/javascript;charset=utf-8,${encodeURIComponent(javaScript)}`);
}
