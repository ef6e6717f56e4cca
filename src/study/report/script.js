// Sorts and filters the table, and opens the game that a link points to. The page reads well without it.

import { element } from "./dom.js";

/**
 * Without case or accents, so that "epee" finds "Épée".
 * @param {string} text
 */
function fold(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

const table = element("#overview", HTMLTableElement);
const filter = element("#filter", HTMLInputElement);
const headings = [...table.querySelectorAll("thead th")];
const games = [...table.tBodies[0].rows].map((row) => {
  const cells = [...row.cells].map((cell) => cell.textContent ?? "");
  return { row, cells, text: fold(cells.join("\n")), section: element(`#${row.dataset.game}`, HTMLDetailsElement) };
});

function applyFilter() {
  const words = fold(filter.value).split(/\s+/);
  for (const game of games) {
    game.row.hidden = game.section.hidden = !words.every((word) => game.text.includes(word));
  }
  element("#shown", HTMLOutputElement).value = `${games.filter((game) => !game.row.hidden).length} of ${games.length}`;
}

/**
 * Sorts upward, or downward if that is how it is sorted already. Empty cells go last either way.
 * @param {number} column
 */
function sortBy(column) {
  const heading = headings[column];
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");

  /** @type {(a: string, b: string) => number} */
  const compare =
    heading.getAttribute("data-kind") === "number"
      ? (a, b) => Number(a) - Number(b)
      : new Intl.Collator(undefined, { numeric: true }).compare;
  games.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) =>
    a && b ? direction * compare(a, b) : Number(!a) - Number(!b),
  );
  table.tBodies[0].replaceChildren(...games.map((game) => game.row));
}

/** @param {string} hash */
export function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!(target instanceof HTMLDetailsElement)) return;
  if (target.hidden) {
    filter.value = "";
    applyFilter();
  }
  target.open = true;
  target.scrollIntoView();
}

headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));
filter.addEventListener("input", applyFilter);
// A second click on the same link changes no hash, so clicks are watched too.
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLAnchorElement) reveal(target.hash);
});
window.addEventListener("hashchange", () => reveal(location.hash));

element("#controls", HTMLElement).hidden = false;
applyFilter();
reveal(location.hash);
