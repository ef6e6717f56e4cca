// The table of games: its headings, its rows, and the choice of its columns.

import { columns, statusOf, titleOf } from "../data.js";
import { element, make } from "../dom.js";
import { change, view, watch } from "./view.js";

/**
 * @typedef {import("../data.js").Column} Column
 * @typedef {Pick<Column, "name" | "label" | "unit" | "meaning" | "isNumber">} Heading
 */

/** @type {Heading[]} */
const FIRST_HEADINGS = [
  { name: "name", label: "game", unit: "", meaning: "Click one to open its page", isNumber: false },
  { name: "status", label: "status", unit: "", meaning: "What came of measuring it, and any doubt", isNumber: false },
];

export const headings = element("#overview thead", HTMLTableSectionElement);
const groups = element("#column-groups", HTMLElement);

export function shownColumns() {
  const names = view.columns.split("|");
  return columns.filter((column) => (view.columns ? view.columns === "*" || names.includes(column.name) : column.isDefault));
}

/** @param {Heading} heading */
function headingOf(heading) {
  const { name, label, unit, meaning, isNumber } = heading;
  const button = make("button", { value: name, title: meaning }, make("span", {}, label), " ", make("small", {}, unit));
  button.tabIndex = heading === FIRST_HEADINGS[0] ? 0 : -1;
  const explain = () => element("#meaning", HTMLElement).replaceChildren(make("b", {}, `${titleOf(heading)}: `), meaning);
  for (const event of ["pointerenter", "focus"]) button.addEventListener(event, explain);
  button.addEventListener("click", () => change({ sort: view.sort === name ? `-${name}` : name }));
  return make("th", { scope: "col", className: isNumber ? "number" : "" }, button);
}

/**
 * @param {import("../data.js").Game} game
 * @param {Column[]} shown
 */
export function rowOf(game, shown) {
  const cellOf = (/** @type {Column} */ { at, isNumber }) => {
    const yours = game.corrected.includes(at) && make("span", { className: "badge yours", title: "Your correction" }, game.cells[at]);
    return make("td", { className: isNumber ? "number" : "" }, yours || game.cells[at]);
  };
  return make(
    "tr",
    { className: game.isDoubtful ? "doubtful" : "" },
    make("th", { scope: "row" }, make("a", { href: `#${game.id}`, tabIndex: -1 }, game.name)),
    make("td", { className: "status" }, make("div", {}, ...statusOf(game))),
    ...shown.map(cellOf),
  );
}

const boxes = columns.map((column) => make("input", { type: "checkbox", value: column.name }));
for (const group of new Set(columns.map((column) => column.group))) {
  const choiceOf = (/** @type {Column} */ column) =>
    make("label", {}, boxes[column.at], make("b", {}, titleOf(column)), make("span", { className: "hint" }, column.meaning));
  groups.append(make("fieldset", {}, make("legend", {}, group), ...columns.filter((column) => column.group === group).map(choiceOf)));
}
groups.addEventListener("change", () => {
  change({ columns: boxes.filter((box) => box.checked).map((box) => box.value).join("|") || "|" });
});
element("[data-columns=usual]", HTMLElement).addEventListener("click", () => change({ columns: "" }));
element("[data-columns=all]", HTMLElement).addEventListener("click", () => change({ columns: "*" }));

watch(["columns"], () => {
  const shown = shownColumns();
  columns.forEach((column) => (boxes[column.at].checked = shown.includes(column)));
  headings.replaceChildren(make("tr", {}, ...[...FIRST_HEADINGS, ...shown].map(headingOf)));
});
watch(["columns", "sort"], () => {
  for (const cell of headings.querySelectorAll("th")) {
    const { value } = element("button", HTMLButtonElement, cell);
    cell.ariaSort = view.sort === value ? "ascending" : view.sort === `-${value}` ? "descending" : null;
  }
});
