// What the page's scripts share. They go into the page as one module, so their top-level names must differ.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T}
 */
export function element(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** Each game's name, by the id of its section. */
export const gameNames = new Map(
  [...element("#overview", HTMLTableElement).tBodies[0].rows].map((row) => [
    row.dataset.game ?? "",
    row.cells[0].textContent ?? "",
  ]),
);
