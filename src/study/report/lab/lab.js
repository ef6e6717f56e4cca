// The jump lab: chooses the games, keeps time, and hands each the same pad.

import { element, gameNames } from "../dom.js";
import { drawChart } from "./draw.js";
import { Lane, controllerOf, importController } from "./lane.js";
import { Pad } from "./pad.js";
import { BODY } from "./room.js";

/** One for each lane, from Okabe and Ito's set, as in the figures. */
const LANE_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7"];
/** The rooms fit the highest jump in them, between these heights. */
const LOWEST_VIEW = 80;
const HIGHEST_VIEW = 400;
/** In seconds. After a longer stall, time is lost rather than caught up. */
const LONGEST_STALL = 0.1;

const bench = element("#lab-bench", HTMLElement);
const stage = element("#lab-stage", HTMLElement);
const chooser = element("#lab-add", HTMLSelectElement);
const slider = element("#lab-hold", HTMLInputElement);
const message = element("#lab-message", HTMLElement);
const pad = new Pad(bench, { p: () => pause(!paused), ".": stepOnce, r: () => restart(0) });

/** @type {Lane[]} */
let lanes = [];
let paused = false;
let lastTime = 0;
let request = 0;

function show() {
  const tallest = Math.min(Math.max(LOWEST_VIEW, ...lanes.map((lane) => lane.measuredHeight)), HIGHEST_VIEW);
  for (const lane of lanes) lane.show(tallest + 1.5 * BODY.height);
  drawChart(element("#lab-chart", HTMLCanvasElement), lanes, tallest);
  element("#lab-held", HTMLOutputElement).value = `${slider.value} frame${slider.value === "1" ? "" : "s"}`;
}

/** @param {(lane: Lane) => number} framesOf */
function advance(framesOf) {
  const [tap, controls] = [pad.takeTaps(), pad.read(false)];
  const state = () => JSON.stringify(lanes.map(({ player }) => [player.jump, player.across, player.arc.length]));
  const before = state();
  for (const lane of lanes) {
    lane.tap = tap ?? lane.tap;
    for (let left = framesOf(lane); left > 0; left--) lane.step(controls);
  }
  if (state() !== before) show();
}

/** @param {number} time */
function animate(time) {
  const seconds = Math.min((time - lastTime) / 1000, LONGEST_STALL);
  lastTime = time;
  if (!paused) advance((lane) => lane.player.framesDue(seconds));
  request = requestAnimationFrame(animate);
}

/** @param {boolean} isPaused */
function pause(isPaused) {
  paused = isPaused;
  element("#lab-pause", HTMLButtonElement).ariaPressed = String(paused);
}

function stepOnce() {
  pause(true);
  advance(() => 1);
}

/** @param {number} hold */
function restart(hold) {
  for (const lane of lanes) lane.restart(hold);
  show();
}

/** @param {Lane[]} kept */
function arrange(kept) {
  lanes = kept;
  stage.replaceChildren(...lanes.map((lane) => lane.root));
  restart(0);
}

/** @param {string} id */
async function addGame(id) {
  const controller = controllerOf(id);
  message.hidden = Boolean(controller);
  if (!controller) {
    message.textContent = `${gameNames.get(id)} has no exact model, so it can't be played.`;
    return;
  }
  const exported = await importController(controller);
  const others = () => lanes.filter((lane) => lane.id !== id);
  const kept = others().slice(1 - LANE_COLOURS.length);
  const [colour] = LANE_COLOURS.filter((colour) => kept.every((lane) => lane.colour !== colour));
  arrange([...kept, new Lane(id, exported, colour, () => arrange(others()))]);
}

/** @param {string} id */
async function chooseGame(id) {
  await addGame(id);
  stage.focus({ preventScroll: true });
}

/** @param {string[]} playable */
async function openLab(playable) {
  for (const [id, name] of gameNames) chooser.add(new Option(controllerOf(id) ? name : `${name} (no model)`, id));
  // Arrow keys change a closed list's value at once, so a keyboard must open it to look through it.
  chooser.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow") || !chooser.showPicker) return;
    event.preventDefault();
    chooser.showPicker();
  });
  chooser.addEventListener("change", () => {
    chooseGame(chooser.value);
    chooser.value = "";
  });
  for (const id of playable) element(`#${id} .try`, HTMLElement).addEventListener("click", () => chooseGame(id));

  const playHold = () => restart(slider.valueAsNumber);
  slider.addEventListener("input", playHold);
  const buttons = { play: playHold, pause: () => pause(!paused), step: stepOnce, reset: () => restart(0) };
  for (const [name, act] of Object.entries(buttons)) {
    element(`#lab-${name}`, HTMLButtonElement).addEventListener("click", ({ detail: clicks }) => {
      act();
      // After the mouse, Space should jump, and not press this button again.
      if (clicks > 0) stage.focus({ preventScroll: true });
    });
  }
  window.addEventListener("resize", show);

  bench.hidden = false;
  // A spread over the list, whose neighbours are often of one series.
  const stride = Math.max(1, Math.floor(playable.length / LANE_COLOURS.length));
  for (const id of playable.filter((_, at) => at % stride === 0).slice(0, LANE_COLOURS.length)) await addGame(id);
  new IntersectionObserver((changes) => {
    cancelAnimationFrame(request);
    if (changes.at(-1)?.isIntersecting) request = requestAnimationFrame(animate);
  }).observe(bench);
}

const playableGames = [...gameNames.keys()].filter(controllerOf);
const absence = element("#lab-absent", HTMLElement);
absence.textContent = "No game here has an exact model to play. “hangtime run” makes them from ROMs.";
absence.hidden = playableGames.length > 0;
if (absence.hidden) openLab(playableGames);
