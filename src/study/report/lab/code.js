// Engine code in three languages, to read, copy or download: in the lab, and in each game's section.

import { element } from "../dom.js";
import { save } from "../save.js";
import { gameOf } from "./games.js";

/** In the order of a game's listings. */
const LANGUAGES = [
  { flag: "js", fileName: "jump.js" },
  { flag: "csharp", fileName: "Jump.cs" },
  { flag: "gdscript", fileName: "jump.gd" },
];

/**
 * A scaled listing in any of the languages, as `export` would write it for this scale.
 * @param {string} code
 * @param {number} scale
 */
function withScale(code, scale) {
  return code
    .replace(/^((?:\/\/|#) The constants are .*, )[\d.]+( to a pixel\.)$/m, (_, before, after) => before + scale + after)
    .replace(/^([ \w]* SCALE = )[\d.]+/im, (_, before) => before + (Number.isInteger(scale) ? scale.toFixed(1) : scale));
}

export class CodePanel {
  /** @type {string[]} */
  #code = [];
  #language;
  #scaleField;
  #scale = 1;
  #text;
  #status;

  /** @param {Element} place */
  constructor(place) {
    place.append(document.importNode(element("#lab-code", HTMLTemplateElement).content, true));
    this.#language = element("select", HTMLSelectElement, place);
    this.#text = element("pre", HTMLPreElement, place);
    this.#status = element("output", HTMLOutputElement, place);
    this.#scaleField = element("input", HTMLInputElement, place);
    this.#language.addEventListener("change", () => this.show(this.#code));
    this.#scaleField.addEventListener("input", () => this.#rescale());
    element(".copy", HTMLButtonElement, place).addEventListener("click", () => this.#copy());
    element(".download", HTMLButtonElement, place).addEventListener("click", () => this.#download());
  }

  /** @param {string[]} code */
  show(code) {
    this.#code = code;
    const language = this.#language.selectedIndex;
    this.#text.textContent = this.#scale === 1 ? code[language] : withScale(code[LANGUAGES.length + language], this.#scale);
    this.#status.value = "";
  }

  /** What `hangtime export` needs to write the code that is shown. */
  get flags() {
    const language = `--to ${LANGUAGES[this.#language.selectedIndex].flag}`;
    return this.#scale === 1 ? language : `${language} --scale ${this.#scale}`;
  }

  #rescale() {
    const field = this.#scaleField;
    if (field.validity.valid) {
      this.#scale = field.valueAsNumber;
      this.show(this.#code);
    } else {
      this.#status.value = `Give a scale from ${field.min} to ${field.max}. The code is still for ${this.#scale}.`;
    }
  }

  /** @param {string} text Its line comes to the top of the box, or the first line if there is none. */
  scrollTo(text) {
    const lines = (this.#text.textContent ?? "").split("\n");
    this.#text.scrollTop = (this.#text.scrollHeight * lines.findIndex((line) => line.includes(text))) / lines.length - 16;
  }

  async #copy() {
    try {
      await navigator.clipboard.writeText(this.#text.textContent ?? "");
      this.#status.value = "Copied.";
    } catch {
      getSelection()?.selectAllChildren(this.#text);
      this.#status.value = "The browser refused. The code is selected for you to copy.";
    }
  }

  #download() {
    save(LANGUAGES[this.#language.selectedIndex].fileName, this.#text.textContent ?? "");
  }
}

// A section's code is unpacked when it is first opened. This event doesn't bubble.
document.addEventListener(
  "toggle",
  async ({ target }) => {
    if (!(target instanceof HTMLDetailsElement && target.matches(".controller[open]"))) return;
    const game = await gameOf(target.dataset.game ?? "");
    if (game && !target.querySelector(".code")) new CodePanel(target).show(game.code);
  },
  { capture: true },
);
