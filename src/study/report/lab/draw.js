// Draws a room, and the chart of all the last jumps.

import { BODY, CEILING, LEDGE, ROOM_WIDTH } from "./room.js";

/** @typedef {{player: import("./player.js").Player, colour: string}} Drawn */

const PAINT = { air: "#f4f6f8", solid: "#6b7280", rule: "#dcdfe3", text: "#5c5c5c" };
const GROUND_DEPTH = 6;
/** The NES's usual block, in pixels. */
const TILE = 16;

/**
 * Clears the canvas, and gives it a pixel for each of the display's and `width` units across.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 */
function freshPen(canvas, width) {
  const { clientWidth, clientHeight } = canvas;
  canvas.width = clientWidth * devicePixelRatio;
  canvas.height = clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("the browser can't draw");
  pen.scale(canvas.width / width, canvas.width / width);
  return pen;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Drawn} drawn
 * @param {number} top The greatest height in view.
 */
export function drawRoom(canvas, { player, colour }, top) {
  canvas.style.aspectRatio = `${ROOM_WIDTH} / ${top + GROUND_DEPTH}`;
  const pen = freshPen(canvas, ROOM_WIDTH);
  /** @type {(paint: string, left: number, bottom: number, width: number, height: number) => void} */
  const box = (paint, left, bottom, width, height) => {
    pen.fillStyle = paint;
    pen.fillRect(left, top - bottom - height, width, height);
  };
  box(PAINT.air, 0, 0, ROOM_WIDTH, top);
  pen.font = "6px system-ui, sans-serif";
  for (let height = TILE; height < top - TILE / 2; height += TILE) {
    box(PAINT.rule, 0, height, ROOM_WIDTH, 0.5);
    pen.fillStyle = PAINT.text;
    pen.fillText(String(height), 2, top - height - 2);
  }
  box(PAINT.solid, 0, -GROUND_DEPTH, ROOM_WIDTH, GROUND_DEPTH);
  box(PAINT.solid, 0, -1, LEDGE.right, LEDGE.top + 1);
  box(PAINT.solid, CEILING.left, CEILING.bottom, ROOM_WIDTH, top);

  player.trail.forEach(({ x, height }, index, trail) => {
    pen.globalAlpha = 0.2 + (0.7 * index) / trail.length;
    box(colour, x - 0.8, height - 0.8, 1.6, 1.6);
  });
  pen.globalAlpha = 1;
  box(colour, player.jump.x - BODY.width / 2, player.jump.height, BODY.width, BODY.height);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Drawn[]} all
 * @param {number} tallest The height that the chart shows at least.
 */
export function drawChart(canvas, all, tallest) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = freshPen(canvas, width);
  const heights = all.flatMap(({ player }) => player.arc);
  const [low, high] = [Math.min(0, ...heights), Math.max(tallest, ...heights)];
  const frames = Math.max(90, ...all.map(({ player }) => player.arc.length));
  const across = (/** @type {number} */ frame) => 32 + (frame / frames) * (width - 46);
  const up = (/** @type {number} */ pixels) => height - 22 - ((pixels - low) / (high - low)) * (height - 48);

  pen.font = "12px system-ui, sans-serif";
  pen.fillStyle = PAINT.text;
  pen.fillText("The last jump: pixels by frames since the press", 0, 12);
  pen.textAlign = "center";
  for (let frame = 0; frame <= frames; frame += 10 * Math.ceil(frames / 120)) {
    pen.fillText(String(frame), across(frame), height - 4);
  }
  for (let pixels = 0; pixels <= high; pixels += TILE * Math.ceil(high / 128)) {
    pen.fillStyle = PAINT.text;
    pen.fillText(String(pixels), 13, up(pixels) + 4);
    pen.fillStyle = PAINT.rule;
    pen.fillRect(across(0), up(pixels), across(frames) - across(0), 1);
  }
  pen.lineWidth = 2;
  for (const { player, colour } of all) {
    pen.strokeStyle = colour;
    pen.beginPath();
    player.arc.forEach((pixels, frame) => pen.lineTo(across(frame), up(pixels)));
    pen.stroke();
  }
}
