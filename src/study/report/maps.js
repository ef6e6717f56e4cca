// Names the games under the pointer in a map of games, and opens the nearest on a click.

import { element, gameNames } from "./dom.js";
import { reveal } from "./script.js";

/** In CSS pixels: a point is within reach, and it can't be told from the nearest. */
const REACH = 14;
const SAME_PLACE = 1;
const MOST_NAMES = 8;

const tip = element("#tip", HTMLElement);

for (const figure of document.querySelectorAll("figure[data-points]")) {
  const map = element("svg", SVGSVGElement, figure);
  /** @type {[row: number, x: number, y: number][]} As shares of the map's width and height. */
  const points = JSON.parse(figure.getAttribute("data-points") ?? "");

  /** @param {MouseEvent} event */
  const gamesAt = ({ clientX, clientY }) => {
    const { left, top, width, height } = map.getBoundingClientRect();
    const near = points
      .map(([row, x, y]) => ({ row, distance: Math.hypot(left + x * width - clientX, top + y * height - clientY) }))
      .filter(({ distance }) => distance < REACH)
      .sort((a, b) => a.distance - b.distance);
    return near.filter(({ distance }) => distance < near[0].distance + SAME_PLACE).map(({ row }) => `game-${row}`);
  };

  map.addEventListener("pointermove", (event) => {
    const names = gamesAt(event).map((id) => gameNames.get(id));
    if (names.length > MOST_NAMES) names.splice(MOST_NAMES, Infinity, `and ${names.length - MOST_NAMES} more`);
    tip.textContent = names.join("\n");
    tip.hidden = names.length === 0;
    map.style.cursor = tip.hidden ? "" : "pointer";
    tip.style.left = `${Math.max(0, Math.min(event.clientX, document.documentElement.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${event.clientY - tip.offsetHeight - REACH}px`;
  });
  map.addEventListener("pointerleave", () => (tip.hidden = true));
  map.addEventListener("click", (event) => {
    const [id] = gamesAt(event);
    if (!id) return;
    tip.hidden = true;
    location.hash = id;
    reveal(location.hash);
  });
}
