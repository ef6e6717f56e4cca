// The games and the columns, as `data.rs` writes them.

import { element, make } from "./dom.js";

/**
 * @typedef {object} Column
 * @property {number} at Its place among a game's cells.
 * @property {string} name
 * @property {string} label
 * @property {string} unit
 * @property {string} meaning
 * @property {string} group
 * @property {boolean} isNumber
 * @property {boolean} isDefault
 *
 * @typedef {object} Game
 * @property {string} id Of its page.
 * @property {string} name
 * @property {string} status As in its table.
 * @property {string} warnings As in its table.
 * @property {"jump" | "no_jump" | "failed" | "left_out"} outcome
 * @property {string} reason Why it isn't in the analysis.
 * @property {[kind: string, text: string][]} badges
 * @property {string[]} doubts
 * @property {boolean} isDoubtful
 * @property {boolean} poorFit Whether the automaton fits it poorly.
 * @property {string[]} cells
 * @property {number[]} corrected The places of the cells that the user corrected.
 * @property {number[][]} arcs The longest and the shortest, or none: milliseconds and tenths of a pixel, in turn.
 *
 * @typedef {[x: number, y: number]} Point
 */

/** @type {{columns: Column[], games: Game[]}} */
export const { columns, games } = JSON.parse(element("#data", HTMLScriptElement).text);
games.forEach((game, row) => (game.id = `game-${row}`));
columns.forEach((column, at) => {
  column.at = at;
  // The user's own columns have no declared kind.
  column.isNumber ||= games.every(({ cells }) => !cells[at] || Number.isFinite(Number(cells[at])));
});

/** @param {string} name */
export function columnNamed(name) {
  return columns.find((column) => column.name === name);
}

/** @param {{label: string, unit: string}} column */
export function titleOf({ label, unit }) {
  return unit ? `${label} (${unit})` : label;
}

/**
 * A cell as a number, which is NaN if it is empty.
 * @param {Game} game
 * @param {Column} column
 */
export function numberOf({ cells }, { at }) {
  return cells[at] === "inf" ? Infinity : Number(cells[at] || NaN);
}

/**
 * The items that `;` joins in a cell, which is usually just one.
 * @param {Game} game
 * @param {Column} column
 */
export function itemsOf({ cells }, { at }) {
  return cells[at].split(";").filter(Boolean);
}

/**
 * The different texts of a column, the commonest first.
 * @param {Column | undefined} column
 * @param {Game[]} among
 */
export function valuesOf(column, among = games) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { cells } of among) {
    if (column && cells[column.at]) counts.set(cells[column.at], (counts.get(cells[column.at]) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]).map(([value]) => value);
}

/**
 * In seconds and pixels.
 * @param {number[]} arc One of a game's.
 * @returns {Point[]}
 */
export function pointsOf(arc) {
  return Array.from({ length: arc.length / 2 }, (_, at) => [arc[2 * at] / 1000, arc[2 * at + 1] / 10]);
}

/**
 * Its badges, then its doubts or the reason that it wasn't analysed.
 * @param {Game} game
 */
export function statusOf({ badges, doubts, reason, outcome }) {
  // After its first clause, the reason for no jump is much the same long advice in every row.
  const why = outcome === "no_jump" ? reason.split(";")[0] : reason;
  // The doubt is why such a row is left out, so the reason would only repeat it.
  const clauses = outcome === "left_out" && doubts.length > 0 && reason.includes("withheld") ? doubts : [...doubts, why];
  const words = clauses.filter(Boolean).map((clause) => clause[0].toUpperCase() + clause.slice(1)).join(". ");
  return [
    ...badges.flatMap(([kind, text]) => [make("span", { className: `badge ${kind}` }, text), " "]),
    make("span", { className: "doubts", title: words }, words),
  ];
}
