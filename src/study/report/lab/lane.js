// One game's place in the lab: its name, its room, its numbers and its tuning.

import { element } from "../dom.js";
import { drawRoom } from "./draw.js";
import { importController } from "./games.js";
import { Player, STAND_IN_SPEED } from "./player.js";
import { Tuner, withTuning } from "./tuner.js";

/** @typedef {import("./player.js").Controls} Controls */
/** @typedef {import("./player.js").Exported} Exported */

const AT_REST = { jump: false, direction: 0, run: false, crouch: false };
/** In frames: a hold to show a model that has no highest jump. */
const USUAL_HOLD = 30;

/**
 * The game's class as it is, and ready to be tuned.
 * @param {import("./games.js").Game} game
 */
export function importBoth(game) {
  return Promise.all([importController(game.code), importController(game.tunableCode)]);
}

export class Lane {
  /** @type {Controls | undefined} A tap that its next frame has yet to see. */
  tap;
  /** @type {Player | undefined} The original, beside a tuned player. */
  ghost;
  /** @type {import("./tuner.js").Wanted} */
  wanted = {};
  /** @type {import("./tuner.js").Tuning | undefined} */
  #tuning;
  #exported;
  #tuner;

  /**
   * @param {import("./games.js").Game} game
   * @param {[Exported, Exported]} classes From `importBoth`.
   * @param {string} colour
   */
  constructor(game, [exported, tunable], colour) {
    this.game = game;
    this.colour = colour;
    this.#exported = exported;
    this.#tuner = new Tuner(game, tunable.Jump);
    this.figures = this.ownFigures = this.#tuner.figures(this.#tuner.original);
    this.player = this.#playerOf(new exported.Jump(), 0);

    const template = element("#lab-lane", HTMLTemplateElement);
    this.root = element(".lane", HTMLElement, document.importNode(template.content, true));
    element("h3", HTMLElement, this.root).style.borderColor = colour;
    Object.assign(element("a", HTMLAnchorElement, this.root), { href: `#${game.id}`, textContent: game.name });
    element("button", HTMLButtonElement, this.root).ariaLabel = `Remove ${game.name}`;
    element("p", HTMLElement, this.root).textContent = [
      game.isApproximate ? "Its model is approximate: it misses some frames of the game's jump." : "",
      game.changed ? `Its model.json was ${game.changed}, so this isn't the game's jump.` : "",
      game.walks ? "" : `Its walking wasn't measured, so ${STAND_IN_SPEED} px a frame is a placeholder.`,
      game.bumps ? "" : "Its ceiling behaviour wasn't measured, so this ceiling is a placeholder.",
    ].join(" ");
  }

  get isTuned() {
    return this.#tuning !== undefined;
  }

  /** In the three languages. */
  get code() {
    const tuning = this.#tuning;
    return tuning ? this.game.tunableCode.map((code) => withTuning(code, tuning)) : this.game.code;
  }

  /**
   * Takes these figures, and plays the highest jump at once to show them.
   * @param {import("./tuner.js").Wanted} wanted
   * @returns {string | undefined} Why it can't.
   */
  tune(wanted) {
    const tuning = Object.keys(wanted).length > 0 ? this.#tuner.tune(wanted) : undefined;
    if (typeof tuning === "string") return tuning;
    [this.wanted, this.#tuning] = [wanted, tuning];
    this.figures = tuning ? this.#tuner.figures(tuning) : this.ownFigures;
    this.root.classList.toggle("is-tuned", Boolean(tuning));
    this.restart("highest");
    for (const player of [this.player, this.ghost]) {
      do player?.step(AT_REST);
      while (player?.isRecording);
    }
    return undefined;
  }

  /** @param {number | "highest"} asked Frames for which it then holds the button, or as many as its highest jump takes. */
  restart(asked) {
    const [hold, ghostHold] = [this.figures, this.ownFigures].map((figures) => (asked === "highest" ? (figures.hold ?? USUAL_HOLD) : asked));
    const original = this.#playerOf(new this.#exported.Jump(), ghostHold);
    this.player = this.#tuning ? this.#playerOf(this.#tuner.jumpWith(this.#tuning), hold) : original;
    this.ghost = this.#tuning && original;
    this.tap = undefined;
  }

  /**
   * @param {import("./player.js").Jump} jump
   * @param {number} hold
   */
  #playerOf(jump, hold) {
    return new Player(jump, this.#exported.FRAMES_PER_SECOND, this.game.walks, hold);
  }

  /** @param {Controls} controls */
  step(controls) {
    for (const player of [this.player, this.ghost]) player?.step(this.tap ?? controls);
    this.tap = undefined;
  }

  /** @param {import("./draw.js").View} view */
  show(view) {
    const { jump, arc, across } = this.player;
    const shown = {
      phase: jump.phase,
      speed: jump.speed.toFixed(3),
      across: across.toFixed(3),
      height: jump.height,
      peak: Math.max(0, ...arc),
      // As the table's air_frames counts them.
      frames: arc.filter((height) => height > 0).length,
      original: Math.max(0, ...(this.ghost?.arc ?? [])),
    };
    for (const [name, value] of Object.entries(shown)) {
      const cell = element(`[data-shows=${name}]`, HTMLElement, this.root);
      if (cell.textContent !== String(value)) cell.textContent = String(value);
    }
    drawRoom(element("canvas", HTMLCanvasElement, this.root), this, view);
  }
}
