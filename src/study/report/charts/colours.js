// Colours the games of a chart by the column that the reader chose.

import { columns, games, valuesOf } from "../data.js";
import { make } from "../dom.js";
import { view } from "../list/view.js";

/** @typedef {import("../data.js").Game} Game */

/** Okabe and Ito's, as in the figures. */
const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#000000"];
const OTHER = "#a6a6a6";
/** The first of these that tells the jumps apart is used until the reader chooses. */
const USUAL_COLOURS = ["console", "table", "has_control", "cluster"];

const jumps = games.filter((game) => game.outcome === "jump");
export const colourColumns = columns.filter((column) => {
  const count = valuesOf(column, jumps).length;
  return count > 1 && (!column.isNumber || column.name.endsWith("cluster") || (column.group === "Your columns" && count <= PALETTE.length));
});

export function colourColumn() {
  return [view.colour, ...USUAL_COLOURS].flatMap((name) => colourColumns.filter((column) => column.name === name)).at(0) ?? colourColumns.at(0);
}

/**
 * A value has the same colour in every chart, however the games are filtered.
 * @param {Game[]} drawn
 */
export function colouring(drawn) {
  const column = colourColumn();
  const values = valuesOf(column, jumps).slice(0, PALETTE.length).sort(new Intl.Collator(undefined, { numeric: true }).compare);
  const colourOf = (/** @type {Game} */ game) => (column ? (PALETTE[values.indexOf(game.cells[column.at])] ?? OTHER) : PALETTE[0]);
  const entries = [...values.map((value, at) => [value, PALETTE[at]]), ["other or unknown", OTHER]].flatMap(([value, colour]) => {
    const count = drawn.filter((game) => colourOf(game) === colour).length;
    const entry = make("li", {}, `${value} (${count})`);
    entry.style.setProperty("--colour", colour);
    return count > 0 ? [entry] : [];
  });
  return { colourOf, key: make("ul", { className: "key", ariaLabel: column?.label ?? "" }, ...entries) };
}
