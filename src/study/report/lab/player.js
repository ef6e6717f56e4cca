// One game's exported controller, in the room, with a record of its last jump.

import { BODY, limitsAt } from "./room.js";

/**
 * @typedef {{jump: boolean, direction: number, run: boolean, crouch: boolean}} Controls
 * @typedef {object} Jump The class that `hangtime export` writes.
 * @property {(buttonDown: boolean, direction: number, run: boolean, crouch: boolean) => void} step
 * @property {(x: number) => void} hitWall
 * @property {number} height
 * @property {number} y
 * @property {number} speed
 * @property {number} x
 * @property {boolean} airborne
 * @property {string} phase
 * @property {number} floorHeight
 * @property {number} ceilingHeight
 * @typedef {{Jump: new () => Jump, FRAMES_PER_SECOND: number}} Exported
 */

/** In pixels a frame. A game whose walking wasn't measured still needs to reach the ledge. */
export const STAND_IN_SPEED = 1.25;
const TRAIL_FRAMES = 240;
/** The record of a jump that never lands ends here. */
const LONGEST_ARC = 600;
/** A press that starts no jump within this many frames was missed. */
const LONGEST_DELAY = 30;

export class Player {
  /** @type {{x: number, height: number}[]} */
  trail = [];
  /** @type {number[]} The height above the take-off on each frame since the last press on the ground. */
  arc = [];
  /** How far it moved to the right on the last frame. */
  across = 0;
  /** Frames that are due and not yet run. */
  #owed = 0;
  #wasDown = false;
  /** @type {{base: number, flew: boolean} | undefined} */
  #recording;

  /**
   * @param {Jump} jump
   * @param {number} rate Frames a second.
   * @param {boolean} walks Whether the controller has a measured walk.
   * @param {number} hold Frames for which it holds the button by itself.
   */
  constructor(jump, rate, walks, hold) {
    this.rate = rate;
    this.walks = walks;
    this.hold = hold;
    this.jump = jump;
    this.jump.x = BODY.start;
  }

  /** Whether its last jump is still under way. */
  get isRecording() {
    return Boolean(this.#recording);
  }

  /**
   * How many frames to run now that this much more time has passed.
   * @param {number} seconds
   */
  framesDue(seconds) {
    // A display at the console's own rate would otherwise stutter between no frames and two.
    const frames = Math.floor((this.#owed += seconds * this.rate) + 0.5);
    this.#owed -= frames;
    return frames;
  }

  /** @param {Controls} controls */
  step({ jump: pressed, direction, run, crouch }) {
    const { jump } = this;
    const { x, height, airborne } = jump;
    const down = this.hold-- > 0 || pressed;
    if (down && !this.#wasDown && !airborne) this.#record(height);
    this.#wasDown = down;

    ({ floor: jump.floorHeight, ceiling: jump.ceilingHeight } = limitsAt(x, jump.y));
    jump.step(down, direction, run, crouch);
    const { left, right } = limitsAt(x, jump.y);
    if (!this.walks) jump.x += direction * STAND_IN_SPEED;
    if (jump.x < left) jump.hitWall(left);
    if (jump.x > right) jump.hitWall(right);
    this.across = jump.x - x;

    if (jump.airborne && !this.#recording && !airborne) this.#record(height);
    if (jump.airborne || airborne) this.trail = [...this.trail.slice(-TRAIL_FRAMES), { x: jump.x, height: jump.height }];
    if (!this.#recording) return;
    this.arc.push(jump.height - this.#recording.base);
    this.#recording.flew ||= jump.airborne;
    const isOver = this.#recording.flew ? !jump.airborne : this.arc.length > LONGEST_DELAY && jump.phase === "ground";
    if (isOver || this.arc.length > LONGEST_ARC) this.#recording = undefined;
  }

  /** @param {number} base */
  #record(base) {
    this.#recording = { base, flew: false };
    this.arc = [];
  }
}
