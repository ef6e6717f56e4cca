// Tells the games of a chart apart by the column that the reader chose: by colour, and past seven values by form too.

import { columns, games, valuesOf } from "../data.js";
import { make, makeSvg } from "../dom.js";
import { view } from "../list/view.js";

/**
 * @typedef {import("../data.js").Game} Game
 * @typedef {{colour: string, form: number}} Look `form` chooses a line's dashes, or a dot's outline.
 */

/** Okabe and Ito's, as in the figures. */
const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#000000"];
/** @type {Look} */
const UNKNOWN = { colour: "#a6a6a6", form: 0 };
const DASHES = ["none", "7 3", "2 3", "9 3 2 3", "13 5"];
/** The corners of each form of dot but the first, which is round. */
const OUTLINES = [[], [-1, -1, 1, -1, 1, 1, -1, 1], [0, -1.4, 1.3, 1, -1.3, 1], [0, -1.4, 1.4, 0, 0, 1.4, -1.4, 0], [0, 1.4, 1.3, -1, -1.3, -1]];
/** A longer key would bury its chart. */
const MOST_VALUES = 200;
/** The first of these that tells the jumps apart is used until the reader chooses. */
const USUAL_COLOURS = ["table", "console", "has_control", "cluster"];

const jumps = games.filter((game) => game.outcome === "jump");
export const colourColumns = columns.filter((column) => {
  const count = valuesOf(column, jumps).length;
  return count > 1 && (!column.isNumber || column.name.endsWith("cluster") || (column.group === "Your columns" && count <= PALETTE.length));
});

export function colourColumn() {
  return [view.colour, ...USUAL_COLOURS].flatMap((name) => colourColumns.filter((column) => column.name === name)).at(0) ?? colourColumns.at(0);
}

/**
 * Past the palette, hues step by the golden angle, which keeps any few of them far apart.
 * @param {number} at
 * @returns {Look}
 */
function lookNumber(at) {
  const colour = PALETTE[at] ?? `hsl(${Math.round(at * 137.5) % 360}, 75%, ${[42, 28, 58][at % 3]}%)`;
  return { colour, form: Math.floor(at / PALETTE.length) % DASHES.length };
}

/** @type {(look: Look) => Record<string, string>} */
export const strokeOf = ({ colour, form }) => ({ stroke: colour, "stroke-dasharray": DASHES[form] });

/**
 * @param {Look} look
 * @param {import("../data.js").Point} centre
 * @param {number} radius
 */
export function dotOf({ colour, form }, centre, radius) {
  if (form === 0) return makeSvg("circle", { cx: centre[0], cy: centre[1], r: radius, fill: colour });
  return makeSvg("polygon", { points: OUTLINES[form].map((part, at) => centre[at % 2] + 0.9 * radius * part).join(" "), fill: colour });
}

/**
 * @param {string} words
 * @param {SVGElement[]} sample What a game looks like. With none, the words are a note.
 */
export function keyEntry(words, ...sample) {
  const picture = sample.length > 0 ? [makeSvg("svg", { width: 24, height: 14, "aria-hidden": "true" }, ...sample)] : [];
  return make("li", { className: sample.length > 0 ? "" : "note" }, ...picture, make("span", {}, words));
}

/**
 * With few values, each has the same colour in every chart, however the games are filtered. With many, the drawn games
 * get the looks that are easiest to tell apart.
 * @param {Game[]} drawn
 * @param {"line" | "dot"} mark
 */
export function colouring(drawn, mark) {
  const column = colourColumn();
  const all = valuesOf(column, jumps);
  const inOrder = new Intl.Collator(undefined, { numeric: true }).compare;
  const values = all.length <= PALETTE.length ? all.sort(inOrder) : valuesOf(column, drawn).slice(0, MOST_VALUES);
  const looks = new Map(values.map((value, at) => [value, lookNumber(at)]));
  const only = lookNumber(0);
  const lookOf = (/** @type {Game} */ game) => (column ? (looks.get(game.cells[column.at]) ?? UNKNOWN) : only);

  const key = make("ul", { className: "key", ariaLabel: column?.label ?? "" });
  const rest = values.length < MOST_VALUES ? "unknown" : "other or unknown";
  for (const [value, look] of /** @type {[string, Look][]} */ ([...looks, [rest, UNKNOWN]])) {
    const count = drawn.filter((game) => lookOf(game) === look).length;
    const sample = mark === "dot" ? dotOf(look, [12, 7], 5) : makeSvg("line", { x2: 24, y1: 7, y2: 7, "stroke-width": 3, ...strokeOf(look) });
    if (count > 0) key.append(keyEntry(`${value} (${count})`, sample));
  }
  if (column) key.prepend(keyEntry(`Colours show “${column.label}”:`));
  return { lookOf, key };
}
