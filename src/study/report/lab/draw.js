// Draws a room, and the chart of all the last jumps.

import { BODY, CEILING, LEDGE, ROOM_WIDTH } from "./room.js";

/** @typedef {import("./lane.js").Lane} Drawn */
/**
 * @typedef {object} View
 * @property {number} top The greatest height that a room has space for at its full width.
 * @property {number} needed The greatest to show. If that is more, the room shrinks, so that the page keeps still.
 */

const PAINT = { air: "#f4f6f8", solid: "#6b7280", standIn: "#cfd3d9", rule: "#dcdfe3", text: "#5c5c5c" };
const GROUND_DEPTH = 6;
/** In CSS pixels. */
const LETTERING = 11;
/** The usual block, in pixels. */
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
 * @param {View} view
 */
export function drawRoom(canvas, { player, ghost, colour, game }, view) {
  canvas.style.aspectRatio = `${ROOM_WIDTH} / ${view.top + GROUND_DEPTH}`;
  const top = Math.max(view.top, view.needed);
  const zoom = (top + GROUND_DEPTH) / (view.top + GROUND_DEPTH);
  const pen = freshPen(canvas, ROOM_WIDTH * zoom);
  pen.translate((ROOM_WIDTH * (zoom - 1)) / 2, 0);
  /** @type {(paint: string, left: number, bottom: number, width: number, height: number) => void} */
  const box = (paint, left, bottom, width, height) => {
    pen.fillStyle = paint;
    pen.fillRect(left, top - bottom - height, width, height);
  };
  box(PAINT.air, 0, 0, ROOM_WIDTH, top);
  const lettering = (LETTERING * ROOM_WIDTH * zoom) / canvas.clientWidth;
  pen.font = `${lettering}px system-ui, sans-serif`;
  const spacing = TILE * Math.ceil(lettering / TILE + 0.1);
  for (let height = spacing; height < top - lettering; height += spacing) {
    box(PAINT.rule, 0, height, ROOM_WIDTH, 0.5 * zoom);
    pen.fillStyle = PAINT.text;
    if (height > LEDGE.top) pen.fillText(String(height), 2, top - height - 2);
  }
  box(PAINT.solid, 0, -GROUND_DEPTH, ROOM_WIDTH, GROUND_DEPTH);
  box(PAINT.solid, 0, -1, LEDGE.right, LEDGE.top + 1);
  const ceilingWidth = ROOM_WIDTH - CEILING.left;
  box(game.bumps ? PAINT.solid : PAINT.standIn, CEILING.left, CEILING.bottom, ceilingWidth, top);
  pen.fillStyle = PAINT.text;
  if (!game.bumps) pen.fillText("placeholder", CEILING.left + 3, top - CEILING.bottom - 4, ceilingWidth - 6);

  for (const [who, paint] of /** @type {const} */ ([[ghost, PAINT.solid], [player, colour]])) {
    who?.trail.forEach(({ x, height }, index, trail) => {
      pen.globalAlpha = 0.2 + (0.7 * index) / trail.length;
      box(paint, x - 0.8, height - 0.8, 1.6, 1.6);
    });
  }
  pen.globalAlpha = 1;
  box(colour, player.jump.x - BODY.width / 2, player.jump.height, BODY.width, BODY.height);
  pen.setLineDash([2, 1.5]);
  if (ghost) pen.strokeRect(ghost.jump.x - BODY.width / 2, top - ghost.jump.height, BODY.width, -BODY.height);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Drawn[]} all
 * @param {number} tallest The height that the chart shows at least.
 */
export function drawChart(canvas, all, tallest) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = freshPen(canvas, width);
  const curves = all.flatMap(({ player, ghost, colour }) => [
    { arc: ghost?.arc ?? [], colour, dashes: [4, 4] },
    { arc: player.arc, colour, dashes: [] },
  ]);
  const heights = curves.flatMap(({ arc }) => arc);
  const [low, high] = [Math.min(0, ...heights), Math.max(tallest, ...heights)];
  const frames = Math.max(90, ...curves.map(({ arc }) => arc.length));
  const across = (/** @type {number} */ frame) => 32 + (frame / frames) * (width - 46);
  const up = (/** @type {number} */ pixels) => height - 22 - ((pixels - low) / (high - low)) * (height - 48);

  pen.font = "12px system-ui, sans-serif";
  pen.fillStyle = PAINT.text;
  const key = all.some(({ ghost }) => ghost) ? " Dashed: the original." : "";
  pen.fillText(`The last jump: height in px, by frames since the press.${key}`, 0, 12, width);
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
  for (const { arc, colour, dashes } of curves) {
    pen.strokeStyle = colour;
    pen.setLineDash(dashes);
    pen.beginPath();
    arc.forEach((pixels, frame) => pen.lineTo(across(frame), up(pixels)));
    pen.stroke();
  }
}
