// The charts that follow the reader: every jump at the top of the report, and the plots of the listed games.

import { columns, games, numberOf, pointsOf, titleOf } from "../data.js";
import { element, make } from "../dom.js";
import { SELECTING, listed } from "../list/list.js";
import { bind, view, watch } from "../list/view.js";
import { colourColumn, colourColumns, colouring, keyEntry } from "./colours.js";
import { crossAt, plot } from "./plot.js";
import { drawingOf, saveButtons } from "./saving.js";

/**
 * @typedef {import("../data.js").Game} Game
 * @typedef {import("../data.js").Column} Column
 */

/** An axis of arcs ends at this many times what nine in ten of them reach, so that one outlier can't flatten the rest. */
const LONGEST_REACH = 2;
const USUAL_AXES = { x: ["air_frames", "pc1"], y: ["max_height", "pc2"] };

/** Columns that are coefficients of the automaton, or that the study works out from them. */
const FITTED = /^(up_|down_|pc\d|tsne\d|cluster|standardised_cluster)/;

const numberColumns = columns.filter((column) => column.isNumber);

/** @type {(key: "x" | "y") => Column | undefined} */
const axisColumn = (key) =>
  [view[key], ...USUAL_AXES[key]].flatMap((name) => numberColumns.filter((column) => column.name === name)).at(0) ?? numberColumns.at(0);

/**
 * @param {Element} chart
 * @param {Game[]} among
 */
function drawArcs(chart, among) {
  const drawn = among.filter((game) => game.outcome === "jump" && game.arcs.length > 0);
  if (drawn.length === 0) return chart.replaceChildren(make("p", { className: "hint" }, "No analysed jump here has an arc."));
  const { lookOf, key } = colouring(drawn, "line");
  const traces = drawn.map((game) => ({ game, look: lookOf(game), points: pointsOf(game.arcs[0]) }));
  const [x, y] = ["Time from take-off (s)", "Height (px)"].map((title, axis) => {
    const reaches = traces.map(({ points }) => Math.max(0.1, ...points.map((point) => point[axis]))).sort((a, b) => b - a);
    return { title, low: 0, high: 1.04 * Math.min(reaches[0], LONGEST_REACH * reaches[Math.floor(reaches.length / 10)]) };
  });
  const beyond = traces.filter(({ points }) => points.some(([time, height]) => time > x.high || height > y.high)).length;
  if (beyond > 0) key.append(keyEntry(`${beyond} cut off by the axes`));
  if (drawn.length < among.length) key.append(keyEntry(`${among.length - drawn.length} not shown: no arc, or not analysed`));
  chart.replaceChildren(plot(chart.clientWidth, x, y, traces), key);
}

/**
 * @param {Element} chart
 * @param {Game[]} among
 */
function drawPoints(chart, among) {
  const axes = [axisColumn("x"), axisColumn("y")].filter((column) => column !== undefined);
  const analysed = among.filter((game) => game.outcome === "jump");
  const drawn = analysed.filter((game) => axes.length > 0 && axes.every((column) => Number.isFinite(numberOf(game, column))));
  if (drawn.length === 0) return chart.replaceChildren(make("p", { className: "hint" }, "No analysed jump here has both numbers."));
  const { lookOf, key } = colouring(drawn, "dot");
  const [x, y] = axes.map((column) => {
    const values = drawn.map((game) => numberOf(game, column)).sort((a, b) => a - b);
    const [low, high] = [values[0], values[values.length - 1]];
    const margin = Math.max(0.05 * (high - low) || 1, 1e-6 * Math.abs(high));
    return { title: titleOf(column), low: low - margin, high: high + margin };
  });
  const pointOf = (/** @type {Game} */ game) => /** @type {import("../data.js").Point} */ (axes.map((column) => numberOf(game, column)));
  const isFitted = axes.some((column) => FITTED.test(column.name));
  const traces = drawn.map((game) => ({ game, look: lookOf(game), points: [pointOf(game)], isCrossed: isFitted && game.poorFit }));
  if (traces.some((trace) => trace.isCrossed)) key.append(keyEntry("fitted poorly, so may be misplaced", crossAt([12, 7])));
  if (drawn.length < analysed.length) key.append(keyEntry(`${analysed.length - drawn.length} without both numbers`));
  if (analysed.length < among.length) key.append(keyEntry(`${among.length - analysed.length} not shown: not analysed`));
  chart.replaceChildren(plot(chart.clientWidth, x, y, traces), key);
}

/**
 * Draws a chart while it has room, and again when that or the view changes.
 * @param {Element} chart
 * @param {string} name Of the file that it is saved as.
 * @param {(keyof import("../list/view.js").View)[]} keys
 * @param {(chart: Element) => void} draw
 */
function keepDrawn(chart, name, keys, draw) {
  const buttons = saveButtons(name, () => drawingOf(chart));
  chart.parentElement?.append(buttons);
  let width = 0;
  const redraw = () => {
    width = chart.clientWidth;
    if (width > 0) draw(chart);
    buttons.hidden = !chart.querySelector("svg");
  };
  watch(keys, redraw);
  window.addEventListener("resize", () => width !== chart.clientWidth && redraw());
}

for (const [name, offered] of Object.entries({ colour: colourColumns, x: numberColumns, y: numberColumns })) {
  for (const select of document.getElementsByName(name)) {
    select.append(...offered.map((column) => new Option(column.label, column.name)));
    select.parentElement?.toggleAttribute("hidden", offered.length === 0);
  }
}
bind(["colour", "x", "y"], (key) => (key === "x" || key === "y" ? axisColumn(key) : colourColumn())?.name ?? "");

for (const chart of document.querySelectorAll("#jumps .chart")) keepDrawn(chart, "jumps", ["colour"], () => drawArcs(chart, games));
keepDrawn(element("#plot-arcs", HTMLElement), "arcs", [...SELECTING, "layout", "colour"], (chart) => drawArcs(chart, listed));
keepDrawn(element("#plot-points", HTMLElement), "points", [...SELECTING, "layout", "colour", "x", "y"], (chart) => drawPoints(chart, listed));
