// The level, and the collision code that stops an exported character in it. Up is positive, as in the class.

/**
 * @typedef {object} Jump What the game uses of the class that `hangtime export` writes.
 * @property {(seconds: number, buttonDown: boolean, direction: number, run: boolean, crouch: boolean) => void} update
 * @property {() => void} onStep
 * @property {(at: number) => void} hitWall
 * @property {(at: number) => void} hitCeiling
 * @property {(at: number) => void} hitFloor
 * @property {() => void} leaveFloor
 * @property {number} x
 * @property {number} y
 * @property {number} drawX
 * @property {number} drawY
 * @typedef {{x: number, y: number}} Place The bottom left corner of a tile, or of the character.
 */

/** Twice the usual 16 px, so the class is exported with `--scale 2`. */
export const TILE = 32;
export const SIZE = { x: 20, y: 28 };
export const LEVEL = [
  "#                  #",
  "#                  #",
  "#o                 #",
  "#####  ####        #",
  "#                  #",
  "#          #####   #",
  "#                 o#",
  "#    ###         ###",
  "#                ###",
  "#@    o       ######",
  "##########  ########",
];

/** @type {(sign: string) => Place[]} */
const tilesOf = (sign) =>
  LEVEL.toReversed().flatMap((line, row) =>
    [...line].flatMap((tile, column) => (tile === sign ? [{ x: column * TILE, y: row * TILE }] : [])),
  );
export const BLOCKS = tilesOf("#");

/** @type {(at: Place, tile: Place, axis: "x" | "y") => boolean} */
const overlaps = (at, tile, axis) => at[axis] < tile[axis] + TILE && tile[axis] < at[axis] + SIZE[axis];

/**
 * How far the character can go each way along an axis. No move is too fast for this to catch.
 * @param {Place} at
 * @param {"x" | "y"} axis
 */
function limits(at, axis) {
  const inLine = BLOCKS.filter((block) => overlaps(at, block, axis === "x" ? "y" : "x")).map((block) => block[axis]);
  return {
    low: Math.max(...inLine.filter((edge) => edge < at[axis]).map((edge) => edge + TILE)),
    high: Math.min(...inLine.filter((edge) => edge >= at[axis]).map((edge) => edge - SIZE[axis])),
  };
}

export class World {
  coins = tilesOf("o");
  falls = 0;
  #Jump;

  /** @param {new () => Jump} Jump */
  constructor(Jump) {
    this.#Jump = Jump;
    this.jump = this.#spawn();
  }

  #spawn() {
    const jump = new this.#Jump();
    let [last] = tilesOf("@");
    jump.x = jump.drawX = last.x;
    jump.hitFloor((jump.drawY = last.y));
    jump.onStep = () => {
      collide(jump, last);
      last = { x: jump.x, y: jump.y };
      this.coins = this.coins.filter((coin) => !(overlaps(last, coin, "x") && overlaps(last, coin, "y")));
    };
    return jump;
  }

  /** @param {Parameters<Jump["update"]>} input */
  update(...input) {
    this.jump.update(...input);
    if (this.jump.y > -2 * TILE) return;
    this.falls++;
    this.jump = this.#spawn();
  }
}

/**
 * Takes back as much of a frame's move as went into a block: sideways first, and then up or down.
 * @param {Jump} jump
 * @param {Place} last Where it was before the frame.
 */
function collide(jump, last) {
  const across = limits(last, "x");
  const [left, right] = [Math.max(across.low, TILE), Math.min(across.high, (LEVEL[0].length - 1) * TILE - SIZE.x)];
  if (jump.x < left) jump.hitWall(left);
  if (jump.x > right) jump.hitWall(right);

  const { low: floor, high: ceiling } = limits({ x: jump.x, y: last.y }, "y");
  if (jump.y > ceiling) jump.hitCeiling(ceiling);
  if (jump.y <= floor) jump.hitFloor(floor);
  else jump.leaveFloor();
}
