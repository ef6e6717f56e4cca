// `hangtime tune`, on an exported class. It repeats src/model/tuning/ operation for operation, so that the lab's code is
// the command's. The reasons are given there, and a browser test holds the two together.

/**
 * @typedef {"height" | "apex" | "fall" | "runSpeed" | "coyote" | "buffer"} Figure
 * @typedef {Partial<Record<Figure, number>>} Wanted
 * @typedef {Record<"heightScale" | "riseStretch" | "fallStretch" | "runScale" | "coyoteTicks" | "bufferTicks", number>} Tuning
 *   The fields of a tuned class.
 * @typedef {{hold: number, heights: number[], peak: number}} Path
 * @typedef {{height: number, apex: number, fall: number}} Shape
 */

const [LONGEST_HOLD, LONGEST_PAUSE, LONGEST_FLIGHT, LONGEST_WAIT, SAME_HEIGHT] = [400, 40, 2400, 120, 1e-6];
const [NUDGE, TRIES, PLACES, HALVINGS] = [0.01, 120, 64, 24];
const [LEAST, MOST] = [0.001, 1000];

const tidy = (/** @type {number} */ number) => Math.min(Math.max(Math.round(number * 1e6) / 1e6, LEAST), MOST);

export class Tuner {
  #facts;
  #Jump;

  /**
   * @param {import("./games.js").Facts} facts
   * @param {new () => import("./player.js").Jump} Jump The class of the game's tunable code.
   */
  constructor(facts, Jump) {
    this.#facts = facts;
    this.#Jump = Jump;
    const { heightScale, riseStretch, fallStretch, runScale, coyoteTicks, bufferTicks } = /** @type {any} */ (new Jump());
    /** @type {Tuning} */
    this.original = { heightScale, riseStretch, fallStretch, runScale, coyoteTicks, bufferTicks };
  }

  /** @param {Tuning} tuning */
  jumpWith(tuning) {
    return Object.assign(new this.#Jump(), tuning);
  }

  /**
   * A figure that the model lacks is left out.
   * @param {Tuning} tuning
   * @returns {Wanted & {hold?: number}}
   */
  figures(tuning) {
    const { runSpeed, coyoteTicks, bufferTicks, ticksPerFrame } = this.#facts;
    const path = this.#highest(tuning);
    /** @type {(ticks: number, own: number | null) => number | undefined} */
    const frames = (ticks, own) => (ticks > 0 || own !== null ? Math.round(ticks / ticksPerFrame) : undefined);
    return {
      ...this.#shape(path),
      hold: path?.hold,
      runSpeed: runSpeed === null ? undefined : runSpeed * tuning.runScale,
      coyote: frames(tuning.coyoteTicks, coyoteTicks),
      buffer: frames(tuning.bufferTicks, bufferTicks),
    };
  }

  /**
   * @param {Wanted} wanted
   * @returns {Tuning | string} Or why there is none.
   */
  tune(wanted) {
    const { runSpeed, ticksPerFrame } = this.#facts;
    const tuning = (wanted.height ?? wanted.apex ?? wanted.fall) ? this.#search(wanted) : { ...this.original };
    if (typeof tuning === "string") return tuning;
    if (wanted.runSpeed && runSpeed) tuning.runScale = wanted.runSpeed / runSpeed;
    if (tuning.runScale < LEAST || tuning.runScale > MOST) return "That run speed is too far from the game's own.";
    if (wanted.coyote !== undefined) tuning.coyoteTicks = Math.round(wanted.coyote * ticksPerFrame);
    if (wanted.buffer !== undefined) tuning.bufferTicks = Math.round(wanted.buffer * ticksPerFrame);
    return tuning;
  }

  /** @param {Wanted} wanted */
  #search(wanted) {
    const { original: old } = this;
    const now = this.#shape(this.#highest(old));
    if (!now) return "This model has no highest jump.";
    const slack = Math.ceil(1 / this.#facts.ticksPerFrame) - 1;
    const { height = now.height, apex = now.apex, fall } = wanted;
    /** @type {(to: number, from: number) => number} */
    const ratio = (to, from) => to / Math.max(from, 1);
    const fallRatio = fall ? ratio(fall, now.fall) : ratio(apex, now.apex);
    const missOf = (/** @type {Shape | undefined} */ shape) => (shape?.height === height ? Math.abs(shape.apex - apex) : Infinity);

    /** @type {Tuning | undefined} */
    let best;
    let [toBeat, refusal] = [slack + 1, `This jump can't be made ${height} px high with its apex on frame ${apex}.`];
    for (let attempt = 0; attempt < TRIES && toBeat > 0; attempt++) {
      const nudge = Math.ceil(attempt / 2) * (attempt % 2 === 1 ? -NUDGE : NUDGE);
      const tuning = {
        ...old,
        heightScale: tidy(old.heightScale * ratio(height, now.height)),
        riseStretch: tidy(old.riseStretch * ratio(apex, now.apex) * (1 + nudge)),
        fallStretch: tidy(old.fallStretch * fallRatio),
      };
      const path = this.#highest(tuning);
      if (!path) continue;
      const lowest = height - this.#facts.startFraction;
      const scales = [1, ...Array.from({ length: PLACES }, (_, place) => (lowest + (place + 0.5) / PLACES) / path.peak)];
      const misses = scales.map((scale) => missOf(this.#shape(path, scale)));
      const least = Math.min(...misses);
      if (least >= toBeat) continue;

      tuning.heightScale = tidy(tuning.heightScale * scales[misses.indexOf(least)]);
      if (fall) tuning.fallStretch = this.#fallStretch(tuning, path.hold, fall);
      const shape = this.#shape(this.#highest(tuning));
      if (!shape || missOf(shape) >= toBeat) continue;
      if (fall && Math.abs(fall - shape.fall) > slack) refusal = `This jump can't be made to rise for ${apex} frames and fall for ${fall}.`;
      else [best, toBeat] = [tuning, missOf(shape)];
    }
    return best ?? refusal;
  }

  /**
   * @param {Tuning} tuning
   * @param {number} hold
   * @param {number} fall
   */
  #fallStretch(tuning, hold, fall) {
    let [low, high, miss, nearest, fallStretch] = [LEAST, MOST, Infinity, tuning.fallStretch, tuning.fallStretch];
    for (let halving = 0; halving < HALVINGS && miss > 0; halving++) {
      const frames = this.#shape(this.#path({ ...tuning, fallStretch }, hold))?.fall ?? Infinity;
      if (Math.abs(frames - fall) < miss) [miss, nearest] = [Math.abs(frames - fall), fallStretch];
      [low, high] = frames < fall ? [fallStretch, high] : [low, fallStretch];
      fallStretch = tidy(Math.sqrt(low * high));
    }
    return nearest;
  }

  /**
   * @param {Tuning} tuning
   * @param {number} hold
   * @returns {Path | undefined}
   */
  #path(tuning, hold) {
    const [jump, heights] = [this.jumpWith(tuning), /** @type {number[]} */ ([])];
    for (let flew = false; heights.length < LONGEST_FLIGHT; flew ||= jump.airborne) {
      jump.step(heights.length < hold, 0, false, false);
      heights.push(jump.y);
      if (!jump.airborne && (flew || heights.length > hold + LONGEST_WAIT)) return { hold, heights, peak: Math.max(0, ...heights) };
    }
    return undefined;
  }

  /** @param {Tuning} tuning */
  #highest(tuning) {
    let best = this.#path(tuning, 1);
    for (let hold = 2; best && hold <= LONGEST_HOLD; hold++) {
      const path = this.#path(tuning, hold);
      if (!path) return undefined;
      if (path.peak > best.peak + SAME_HEIGHT) best = path;
      const held = path.heights.slice(0, hold);
      if (held.includes(path.peak) && held[held.length - 1] < path.peak) break;
    }
    return best && best.hold + LONGEST_PAUSE < LONGEST_HOLD ? best : undefined;
  }

  /**
   * @param {Path | undefined} path
   * @returns {Shape | undefined}
   */
  #shape(path, scale = 1) {
    if (!path) return undefined;
    const whole = (/** @type {number} */ y) => Math.floor(y * scale + this.#facts.startFraction);
    const height = whole(path.peak);
    const [lift, top] = [1, height].map((least) => path.heights.findIndex((y) => whole(y) >= least));
    return lift < 0 ? undefined : { height, apex: top + 1 - lift, fall: path.heights.length - 1 - top };
  }
}

/**
 * A tunable listing in any of the languages, with its fields set as `export` would write them.
 * @param {string} code
 * @param {Tuning} tuning
 */
export function withTuning(code, tuning) {
  return Object.entries(tuning).reduce((text, [name, value]) => {
    const declaration = new RegExp(`^(\\s*(?:var |public \\w+ )?${name.replace(/[A-Z]/, "_?$&")} :?= )[\\d.]+`, "im");
    const isReal = !name.endsWith("Ticks");
    return text.replace(declaration, (_, head) => head + (isReal && Number.isInteger(value) ? value.toFixed(1) : value));
  }, code);
}
