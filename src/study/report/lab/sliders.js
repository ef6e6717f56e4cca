// The sliders that tune one lane, and the code that follows them.

import { element } from "../dom.js";
import { CodePanel } from "./code.js";
import { onSlide } from "./pad.js";

/** @typedef {import("./lane.js").Lane} Lane */
/** @typedef {import("./tuner.js").Figure} Figure */

/**
 * Each slider reaches `usual`, or twice the game's own figure, but not past the most that `hangtime tune` takes.
 * @type {Record<Figure, {flag: string, unit: string, usual: number, most: number}>}
 */
const FIGURES = {
  height: { flag: "height", unit: "px", usual: 160, most: 2000 },
  apex: { flag: "apex", unit: "frames", usual: 60, most: 300 },
  fall: { flag: "fall", unit: "frames", usual: 60, most: 600 },
  runSpeed: { flag: "run-speed", unit: "px a frame", usual: 6, most: 64 },
  coyote: { flag: "coyote", unit: "frames", usual: 20, most: 120 },
  buffer: { flag: "buffer", unit: "frames", usual: 20, most: 120 },
};
const figureNames = /** @type {Figure[]} */ (Object.keys(FIGURES));

export class Sliders {
  /** @type {Lane[]} */
  #lanes = [];
  #root = element("#lab-tune", HTMLElement);
  #which = element("#lab-which", HTMLSelectElement);
  #refusal = element("#lab-refusal", HTMLElement);
  #code = new CodePanel(element("#lab-export", HTMLElement));
  #onTune;

  /** @param {() => void} onTune */
  constructor(onTune) {
    this.#onTune = onTune;
    this.#which.addEventListener("change", () => this.#open());
    element("#lab-untune", HTMLButtonElement).addEventListener("click", () => this.#tune({}));
    for (const type of ["input", "change"]) element("#lab-export", HTMLElement).addEventListener(type, () => this.#showCommand());
    for (const name of figureNames) {
      const slider = this.#slider(name);
      onSlide(slider, () => this.#tune({ ...this.#lane.wanted, [name]: slider.valueAsNumber }));
      // Once it is let go, a slider returns from a figure that was refused.
      slider.addEventListener("pointerup", () => this.#show());
      slider.addEventListener("blur", () => this.#show());
    }
  }

  /**
   * @param {Lane[]} lanes
   * @param {Lane | undefined} chosen
   */
  offer(lanes, chosen = lanes.includes(this.#lane) ? this.#lane : lanes.at(-1)) {
    this.#lanes = lanes;
    this.#which.replaceChildren(...lanes.map((lane) => new Option(lane.game.name, "", false, lane === chosen)));
    this.#root.hidden = !chosen;
    if (chosen) this.#open();
  }

  get #lane() {
    return this.#lanes[this.#which.selectedIndex];
  }

  /** @param {Figure} name */
  #slider(name) {
    return element(`#lab-${FIGURES[name].flag}`, HTMLInputElement);
  }

  #open() {
    for (const name of figureNames) {
      const [own, { usual, most }] = [this.#lane.ownFigures[name], FIGURES[name]];
      this.#slider(name).max = String(Math.min(Math.max(usual, Math.ceil(2 * (own ?? 0))), most));
      // A timer can be added to any model, but the rest scale what it has.
      this.#slider(name).disabled = own === undefined && name !== "coyote" && name !== "buffer";
    }
    this.#root.style.setProperty("--lane", this.#lane.colour);
    this.#refusal.textContent = "";
    this.#show();
  }

  /** @param {import("./tuner.js").Wanted} wanted */
  #tune(wanted) {
    this.#refusal.textContent = this.#lane.tune(wanted) ?? "";
    if (this.#refusal.textContent) return;
    this.#show();
    this.#code.scrollTo("The tuning,");
    this.#onTune();
  }

  #show() {
    if (!this.#lane) return;
    const { wanted, figures, ownFigures, code } = this.#lane;
    const rounded = (/** @type {number | undefined} */ number) => (number === undefined ? "unknown" : Number(number.toFixed(3)));
    for (const name of figureNames) {
      const [slider, now, own] = [this.#slider(name), rounded(figures[name]), rounded(ownFigures[name])];
      slider.value = String(wanted[name] ?? figures[name] ?? 0);
      const words = now === "unknown" ? now : `${now} ${now === 1 ? FIGURES[name].unit.replace("frames", "frame") : FIGURES[name].unit}`;
      slider.ariaValueText = words;
      element(`[for=${slider.id}]:not(label)`, HTMLElement).textContent = now === own ? words : `${words}, was ${own}`;
    }
    this.#code.show(code);
    this.#showCommand();
  }

  #showCommand() {
    const { wanted } = this.#lane;
    const flags = figureNames.filter((name) => name in wanted).map((name) => ` --${FIGURES[name].flag} ${wanted[name]}`);
    const tune = flags.length > 0 ? `hangtime tune model.json${flags.join("")} > tuned.json\n` : "";
    element("#lab-command", HTMLElement).textContent = `${tune}hangtime export ${tune ? "tuned" : "model"}.json ${this.#code.flags}`;
  }
}
