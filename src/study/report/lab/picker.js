// A text box with a list of the choices that match it, after the combobox of the ARIA Authoring Practices.

import { fold, make } from "../dom.js";

/** @typedef {{id: string, label: string}} Choice */

/** More would be slow to draw, and no help to read. */
const MOST_LISTED = 50;

/**
 * @param {HTMLInputElement} box
 * @param {HTMLElement} list
 * @param {Choice[]} choices
 * @param {(id: string) => void} choose
 */
export function makePicker(box, list, choices, choose) {
  const searchable = choices.map((choice) => ({ ...choice, text: fold(choice.label) }));
  /** @type {Choice[]} */
  let listed = [];
  let active = 0;

  function open() {
    const typed = fold(box.value).trim();
    const words = typed.split(/\s+/);
    const rank = (/** @type {{text: string}} */ { text }) => Number(text === typed) + Number(text.startsWith(typed));
    const found = searchable.filter(({ text }) => words.every((word) => text.includes(word)));
    listed = found.sort((a, b) => rank(b) - rank(a)).slice(0, MOST_LISTED);
    /** @type {(textContent: string, more: object) => HTMLElement} */
    const item = (textContent, more) => make("li", { role: "option", ...more }, textContent);
    const rest = found.length > listed.length ? `${found.length - listed.length} more: type to narrow the list.` : "";
    const note = found.length === 0 ? "No game matches." : rest;
    list.replaceChildren(
      ...listed.map(({ id, label }) => item(label, { id: `${list.id}-${id}`, onclick: () => pick(id) })),
      ...(note ? [item(note, { className: "hint", ariaDisabled: "true" })] : []),
    );
    setOpen(true);
    activate(0);
  }

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    list.hidden = !isOpen;
    box.ariaExpanded = String(isOpen);
    box.removeAttribute("aria-activedescendant");
  }

  /** @param {number} at */
  function activate(at) {
    if (listed.length === 0) return;
    active = (at + listed.length) % listed.length;
    [...list.children].forEach((option, other) => (option.ariaSelected = String(other === active)));
    box.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  /** @param {string} id */
  function pick(id) {
    box.value = "";
    setOpen(false);
    choose(id);
  }

  box.addEventListener("input", open);
  box.addEventListener("click", open);
  box.addEventListener("blur", () => setOpen(false));
  // The box keeps the focus, so that the list is still there for the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  box.addEventListener("keydown", (event) => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (move && list.hidden) open();
    else if (move) activate(active + move);
    else if (event.key === "Enter" && !list.hidden && listed[active]) pick(listed[active].id);
    else if (event.key === "Escape") setOpen(false);
    else return;
    event.preventDefault();
  });
}
