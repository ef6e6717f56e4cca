// Which games the view lists, and in what order.

import { columnNamed, columns, games, numberOf, valuesOf } from "../data.js";
import { fold } from "../dom.js";
import { view } from "./view.js";

/**
 * @typedef {import("../data.js").Game} Game
 * @typedef {(game: Game) => boolean} Test
 */

/** @type {(group: string) => Test} One of the groups that the top of the report counts. */
const isIn = (group) => (game) => (group === "doubtful" ? game.isDoubtful : game.outcome === group);

const consoleColumn = columnNamed("console");
export const consoles = valuesOf(consoleColumn);
/** @type {(name: string) => Test} */
const isFor = (name) => (game) => consoleColumn !== undefined && game.cells[consoleColumn.at] === name;

/** @type {Map<string, Test>} Words that name a group of games, and so match just that group. */
const KEYWORDS = new Map([
  ...consoles.map((name) => /** @type {[string, Test]} */ ([fold(name), isFor(name)])),
  ["jumps", isIn("jump")],
  ["no_jump", isIn("no_jump")],
  ["failed", isIn("failed")],
  ["left_out", isIn("left_out")],
  ["to_check", isIn("doubtful")],
  ["doubtful", isIn("doubtful")],
  ["ok", (game) => game.outcome === "jump" && !game.isDoubtful],
]);

/** @type {Record<string, (cell: number, wanted: number) => boolean>} */
const COMPARISONS = {
  "<": (cell, wanted) => cell < wanted,
  "<=": (cell, wanted) => cell <= wanted,
  ">": (cell, wanted) => cell > wanted,
  ">=": (cell, wanted) => cell >= wanted,
};
/** A word, a phrase in quotes, or a comparison such as `max_height > 60` or `developer:"hal lab"`. */
const TERM = /([\p{L}\p{N}_]+)\s*(<=|>=|[<>=:])\s*("[^"]*"?|\S*)|"[^"]*"?|\S+/gu;

const searched = columns.filter((column) => !column.isNumber || column.name === "year");
/** @type {Map<Game, string>} */
const texts = new Map();

/** @param {Game} game */
function textOf(game) {
  if (!texts.has(game)) {
    const parts = [game.name, game.reason, ...game.doubts, ...game.badges.map(([, text]) => text)];
    texts.set(game, fold([...parts, ...searched.map(({ at }) => game.cells[at])].join("\n")));
  }
  return texts.get(game) ?? "";
}

/** @type {(text: string) => string} */
const letters = (text) => fold(text).replace(/[^\p{L}\p{N}]/gu, "");

const byLetters = new Map(columns.map((column) => [letters(column.name), column]));

/**
 * Joins the last words, if they name a column as its heading does.
 * @param {string} text What comes before a comparison's sign.
 */
function withColumnJoined(text) {
  const words = text.trimEnd().split(" ");
  const first = words.findIndex((word, at) => word && byLetters.has(letters(words.slice(at).join(""))));
  return first < 0 ? text : [...words.slice(0, first), words.slice(first).join("_")].join(" ");
}

/** @type {(term: RegExpMatchArray) => Test} */
function testOf([term, name, sign, quoted]) {
  const column = name === undefined ? undefined : byLetters.get(letters(name));
  if (!column) {
    const parts = term.startsWith('"') ? [term.replaceAll('"', "")] : term.split(/\s+/);
    return KEYWORDS.get(parts.join(" ")) ?? ((game) => parts.every((part) => textOf(game).includes(part)));
  }
  const wanted = quoted.replaceAll('"', "");
  if (!wanted) return (game) => game.cells[column.at] !== "";
  if (!column.isNumber) return (game) => fold(game.cells[column.at]).split(";").includes(wanted);
  const number = wanted === "inf" ? Infinity : Number(wanted.replace(",", ".").replace("−", "-"));
  const holds = COMPARISONS[sign] ?? ((cell) => cell === number);
  return (game) => holds(numberOf(game, column), number);
}

/** @param {Game[]} among */
function filtered(among) {
  const typed = fold(view.filter).trim().replace(/[“”]/g, '"');
  const joined = typed.replace(/\b(no|left|to)[\s-]+(jump|out|check)\b/g, (words, first, second) =>
    KEYWORDS.has(`${first}_${second}`) ? `${first}_${second}` : words,
  );
  const tests = [...joined.replace(/[\p{L}\p{N}_ ]+(?=[<>=:])/gu, withColumnJoined).matchAll(TERM)].map(testOf);
  const found = among.filter((game) => tests.every((test) => test(game)));
  // A game may be named "Failed Quest".
  return found.length > 0 ? found : among.filter((game) => fold(game.name).includes(typed));
}

const collator = new Intl.Collator(undefined, { numeric: true });
const BY_URGENCY = ["doubtful", "failed", "left_out", "no_jump", "jump"].map(isIn);

/**
 * Empty cells go last either way.
 * @returns {(a: Game, b: Game) => number}
 */
function order() {
  const [direction, name] = view.sort.startsWith("-") ? [-1, view.sort.slice(1)] : [1, view.sort];
  const urgency = (/** @type {Game} */ game) => BY_URGENCY.findIndex((test) => test(game));
  if (name === "name") return (a, b) => direction * collator.compare(a.name, b.name);
  if (name === "status") return (a, b) => direction * (urgency(a) - urgency(b));
  const column = columnNamed(name);
  if (!column) return () => 0;
  return (a, b) => {
    const [first, second] = [a.cells[column.at], b.cells[column.at]];
    if (!first || !second || first === second) return Number(!first) - Number(!second);
    return direction * (column.isNumber ? numberOf(a, column) - numberOf(b, column) : collator.compare(first, second));
  };
}

export function listedGames() {
  const chosen = games.filter(
    (game) =>
      (!view.show || isIn(view.show)(game)) &&
      (!view.console || isFor(view.console)(game)) &&
      (!view.doubt || game.doubts.includes(view.doubt)),
  );
  const listed = filtered(chosen).sort(order());
  return view.layout === "sheet" ? listed.sort((a, b) => Number(b.isDoubtful) - Number(a.isDoubtful)) : listed;
}
