// Names the games under the pointer, and opens one on a click. Where there are several, the reader chooses.

import { element, make } from "../dom.js";
import { openGame } from "../reader.js";

/** @typedef {import("../data.js").Game} Game */

/** In CSS pixels: how near a game is within reach, and how much further another is when they can't be told apart. */
const MOUSE = { reach: 14, blur: 2 };
const FINGER = { reach: 24, blur: 10 };
const MOST_NAMES = 8;

const tip = element("#tip", HTMLElement);
const choices = element("#choices", HTMLElement);

/**
 * Puts a box by the pointer, and inside the window.
 * @param {HTMLElement} box
 * @param {number} x
 * @param {number} top
 */
function putAt(box, x, top) {
  const { clientWidth, clientHeight } = document.documentElement;
  box.style.left = `${Math.max(0, Math.min(x, clientWidth - box.offsetWidth))}px`;
  box.style.top = `${Math.max(0, Math.min(top, clientHeight - box.offsetHeight))}px`;
}

/**
 * @param {SVGElement} surface
 * @param {(x: number, y: number, box: DOMRect) => [Game, number][]} distances Of each game from a point of the surface.
 * @param {(near: Game[]) => void} highlight
 */
export function answerPointer(surface, distances, highlight = () => {}) {
  let pointer = MOUSE;
  /** @param {MouseEvent} event */
  const gamesAt = ({ clientX, clientY }) => {
    const box = surface.getBoundingClientRect();
    const near = distances(clientX - box.left, clientY - box.top, box).filter(([, distance]) => distance < pointer.reach);
    near.sort((a, b) => a[1] - b[1]);
    return near.filter(([, distance]) => distance < near[0][1] + pointer.blur).map(([game]) => game);
  };
  /** @param {Game[]} near */
  const name = (near) => {
    const names = near.map((game) => game.name);
    if (names.length > MOST_NAMES) names.splice(MOST_NAMES, Infinity, `and ${names.length - MOST_NAMES} more`);
    tip.textContent = names.join("\n");
    tip.hidden = names.length === 0;
    surface.classList.toggle("pointed", !tip.hidden);
    highlight(near);
  };
  surface.addEventListener("pointerdown", ({ pointerType }) => (pointer = pointerType === "touch" ? FINGER : MOUSE));
  surface.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch" || choices.matches(":popover-open")) return;
    name(gamesAt(event));
    putAt(tip, event.clientX, event.clientY - tip.offsetHeight - MOUSE.reach);
  });
  surface.addEventListener("pointerleave", () => name([]));
  surface.addEventListener("click", (event) => {
    const near = gamesAt(event);
    name([]);
    if (near.length === 1) openGame(near[0].id);
    if (near.length <= 1) return;
    choices.replaceChildren(...near.map((game) => make("a", { href: `#${game.id}` }, game.name)));
    choices.togglePopover(true);
    putAt(choices, event.clientX, event.clientY + MOUSE.reach);
    element("a", HTMLElement, choices).focus({ preventScroll: true });
  });
}
