// The room, in the game's pixels: x from the left wall, heights from the ground.

export const ROOM_WIDTH = 192;
export const BODY = { width: 10, height: 16, start: 84 };
/** A step against the left wall. */
export const LEDGE = { right: 44, top: 24 };
/** A block against the right wall, from this height up. */
export const CEILING = { left: 140, bottom: 40 };

const LEDGE_EDGE = LEDGE.right + BODY.width / 2;
const CEILING_EDGE = CEILING.left - BODY.width / 2;
const HEADROOM = CEILING.bottom - BODY.height;

/**
 * What limits a body whose middle is at `x` and whose feet are at `y`.
 * @param {number} x
 * @param {number} y
 */
export function limitsAt(x, y) {
  return {
    floor: x < LEDGE_EDGE ? LEDGE.top : 0,
    ceiling: x > CEILING_EDGE ? HEADROOM : Infinity,
    left: y < LEDGE.top && x >= LEDGE_EDGE ? LEDGE_EDGE : BODY.width / 2,
    right: y > HEADROOM && x <= CEILING_EDGE ? CEILING_EDGE : ROOM_WIDTH - BODY.width / 2,
  };
}
