// Keeps the game's clock: asks the program for the frames that are due, one request at a time, and draws the last.

import { byId } from "./dom.js";
import { closed, send } from "./link.js";
import { Pad, keyOf } from "./pad.js";
import { sentence, showResult } from "./result.js";

/** After a stall, the game goes on from where it was, and doesn't rush to make up more frames than this. */
const MOST_OWED = 6;
const REWIND_SPEED = 2;

const canvas = /** @type {HTMLCanvasElement} */ (byId("screen"));
const timeline = /** @type {HTMLInputElement} */ (byId("timeline"));

/** @type {{name: string, console: string, framesPerSecond: number, buttons: string[], frame: number, outcome: import("./result.js").Outcome | null}} */
const about = await send({ do: "about" });
const pad = new Pad(about.buttons);
/** @type {(() => Promise<void>)[]} What the user has asked for, in order. */
const queue = [];
let [frame, owed, lastTime] = [about.frame, 0, performance.now()];
let [isPlaying, isWaiting, isLocked] = [false, false, false];

/** @param {object} command */
async function show(command) {
  const screen = /** @type {ArrayBuffer} */ (await send(command));
  const [now, end, width, height] = [0, 4, 8, 12].map((at) => new DataView(screen).getUint32(at, true));
  const [rgb, image] = [new Uint8Array(screen, 16), new ImageData(width, height)];
  const rgba = image.data.fill(255);
  for (let from = 0, to = 0; from < rgb.length; from += 3, to += 4) {
    rgba[to] = rgb[from];
    rgba[to + 1] = rgb[from + 1];
    rgba[to + 2] = rgb[from + 2];
  }
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  frame = now;
  timeline.max = String(end);
  // The user may have dragged it further since.
  if (queue.length === 0) timeline.value = String(frame);
  byId("clock").textContent = `Frame ${frame} · ${(frame / about.framesPerSecond).toFixed(1)} s`;
  byId("fault").textContent = "";
}

/** @param {number} target */
const seek = (target) => show({ do: "seek", frame: Math.max(0, target) });

/** @param {boolean} plays */
function setPlaying(plays) {
  isPlaying = plays && !isLocked;
  byId("pause-word").textContent = isPlaying ? "Pause" : "Play";
  byId("game").classList.toggle("paused", !isPlaying);
}

/**
 * Pauses, and does this when all before it is done.
 * @param {() => Promise<void>} task
 */
function ask(task) {
  setPlaying(false);
  if (isLocked) return;
  queue.push(task);
  void work();
}

async function work() {
  if (isWaiting) return;
  isWaiting = true;
  try {
    while (queue.length > 0) await queue.shift()?.();
  } catch (error) {
    queue.length = 0;
    setPlaying(false);
    byId("fault").textContent = sentence(error instanceof Error ? error.message : String(error));
  }
  isWaiting = false;
}

/** @param {number} time */
function tick(time) {
  requestAnimationFrame(tick);
  if (pad.asksToPause()) setPlaying(!isPlaying);
  const down = pad.down();
  const rewinds = down.has("Rewind") && !isLocked;
  if (rewinds) setPlaying(false);
  // The game's rate need not be the display's.
  owed = Math.min(MOST_OWED, owed + ((time - lastTime) / 1000) * about.framesPerSecond);
  lastTime = time;
  if (!isPlaying && !rewinds) {
    owed = 0;
    return pad.forgetTaps();
  }
  const frames = Math.round(owed);
  if (frames < 1 || isWaiting) return;
  owed -= frames;
  pad.forgetTaps();
  queue.push(() => (rewinds ? seek(frame - REWIND_SPEED * frames) : show({ do: "play", buttons: [...down], frames })));
  void work();
}

/** @param {string} why It is empty to unlock them. */
function lockControls(why) {
  isLocked = why !== "";
  setPlaying(false);
  byId("status").textContent = why;
  for (const control of [timeline, byId("measure"), ...byId("transport").children]) {
    control.toggleAttribute("disabled", isLocked);
  }
}

async function measure() {
  lockControls("Measuring. It can take a minute.");
  try {
    showResult(await send({ do: "measure" }), about.name);
    byId("result").focus({ preventScroll: true });
    byId("result").scrollIntoView({ block: "nearest" });
  } finally {
    lockControls("");
  }
}

/** @type {Record<string, () => void>} By the id of its button. */
const ACTIONS = {
  pause: () => setPlaying(!isPlaying),
  back: () => ask(() => seek(frame - 1)),
  step() {
    const buttons = [...pad.down()].filter((name) => name !== "Rewind");
    ask(() => show({ do: "play", buttons, frames: 1 }));
  },
};
/** @type {Record<string, (() => void) | undefined>} */
const KEYS = { " ": ACTIONS.pause, ",": ACTIONS.back, ".": ACTIONS.step };

for (const [id, act] of Object.entries(ACTIONS)) {
  // A second finger makes no click.
  byId(id).addEventListener("pointerdown", ({ button }) => button === 0 && act());
  byId(id).addEventListener("click", ({ detail }) => detail === 0 && act());
}
byId("rewind").addEventListener("click", ({ detail }) => {
  if (detail === 0) ask(() => seek(frame - Math.round(about.framesPerSecond)));
});
byId("measure").addEventListener("click", () => queue.includes(measure) || ask(measure));
timeline.addEventListener("pointerdown", () => setPlaying(false));
timeline.addEventListener("input", () => {
  const target = timeline.valueAsNumber;
  // Only where the drag has got to matters.
  queue.length = 0;
  ask(() => seek(target));
});
// After a click, Enter and the arrows are the game's again.
for (const id of ["game", "pad"]) {
  byId(id).addEventListener("click", ({ detail }) => detail > 0 && canvas.focus({ preventScroll: true }));
}

addEventListener("keydown", (event) => {
  const [key, target] = [keyOf(event), /** @type {Element} */ (event.target)];
  const isTargets =
    target.closest("#result") ||
    (target.matches("button") && ["Enter", " "].includes(key)) ||
    (target === timeline && key.startsWith("Arrow"));
  if (isTargets || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!(event.repeat && key === " ")) KEYS[key]?.();
  if (key in KEYS || pad.press(event)) event.preventDefault();
});
addEventListener("gamepadconnected", ({ gamepad }) => {
  byId("gamepad").textContent = `${gamepad.id} is connected. Its left trigger rewinds, and its right one pauses.`;
});
void closed.then(() => lockControls("The program has ended. Run hangtime play again, and open the new address."));

document.title = `${about.name} · hangtime play`;
byId("name").textContent = about.name;
byId("console").textContent = `${about.console}.`;
if (about.outcome) showResult(about.outcome, about.name);
ask(() => seek(about.frame));
// A game that is under way waits for the player.
setPlaying(about.frame === 0);
canvas.focus({ preventScroll: true });
requestAnimationFrame(tick);
