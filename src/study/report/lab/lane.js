// One game's place in the lab: its name, its room and its numbers.

import { element, gameNames } from "../dom.js";
import { drawRoom } from "./draw.js";
import { Player, STAND_IN_SPEED } from "./player.js";

/**
 * The game's controller as the page shows it, if it has one.
 * @param {string} id
 */
export function controllerOf(id) {
  return document.getElementById(id)?.querySelector(".controller") ?? undefined;
}

/**
 * Runs that very text as a module.
 * @param {Element} controller
 * @returns {Promise<import("./player.js").Exported>}
 */
export function importController(controller) {
  const code = element("pre", HTMLPreElement, controller).textContent ?? "";
  return import(`data:text/javascript;charset=utf-8,${encodeURIComponent(code)}`);
}

export class Lane {
  /** @type {import("./player.js").Controls | undefined} A tap that its next frame has yet to see. */
  tap;
  #exported;
  #walks;

  /**
   * @param {string} id
   * @param {import("./player.js").Exported} exported
   * @param {string} colour
   * @param {() => void} remove
   */
  constructor(id, exported, colour, remove) {
    this.id = id;
    this.colour = colour;
    this.measuredHeight = Number(controllerOf(id)?.getAttribute("data-height"));
    this.#exported = exported;
    this.#walks = controllerOf(id)?.getAttribute("data-walks") === "true";
    this.player = new Player(exported, this.#walks, 0);

    const template = element("#lab-lane", HTMLTemplateElement);
    this.root = element(".lane", HTMLElement, document.importNode(template.content, true));
    element("h3", HTMLElement, this.root).style.borderColor = colour;
    Object.assign(element("a", HTMLAnchorElement, this.root), { href: `#${id}`, textContent: gameNames.get(id) });
    const button = element("button", HTMLButtonElement, this.root);
    button.ariaLabel = `Remove ${gameNames.get(id)}`;
    button.addEventListener("click", remove);
    if (!this.#walks) {
      const note = `Its walking wasn't measured: ${STAND_IN_SPEED} px a frame stands in.`;
      element("p", HTMLElement, this.root).textContent = note;
    }
  }

  /** @param {number} hold Frames for which it then holds the button. */
  restart(hold) {
    this.player = new Player(this.#exported, this.#walks, hold);
    this.tap = undefined;
  }

  /** @param {import("./player.js").Controls} controls */
  step(controls) {
    this.player.step(this.tap ?? controls);
    this.tap = undefined;
  }

  /** @param {number} top The greatest height in view. */
  show(top) {
    const { jump, arc, across } = this.player;
    const shown = {
      phase: jump.phase,
      speed: jump.speed.toFixed(3),
      across: across.toFixed(3),
      height: jump.height,
      peak: Math.max(0, ...arc),
      frames: arc.length,
    };
    for (const [name, value] of Object.entries(shown)) {
      const cell = element(`[data-shows=${name}]`, HTMLElement, this.root);
      if (cell.textContent !== String(value)) cell.textContent = String(value);
    }
    drawRoom(element("canvas", HTMLCanvasElement, this.root), this, top);
  }
}
