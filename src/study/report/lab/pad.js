// The keyboard and the buttons on the page, as one game pad.

/** @type {Record<string, string>} By the key's place, whatever the layout. */
const PAD_KEYS = {
  Space: "jump",
  KeyZ: "jump",
  ArrowUp: "jump",
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowDown: "crouch",
  KeyX: "run",
};

export class Pad {
  /** @type {Map<string | number, string>} The control that each key and pointer holds down. */
  #down = new Map();
  /** @type {Set<string>} Pressed since the last frame. A tap between two frames still counts. */
  #fresh = new Set();

  /**
   * @param {HTMLElement} area It takes the keys while the focus is inside it.
   * @param {Partial<Record<string, () => void>>} commands By key.
   */
  constructor(area, commands) {
    area.addEventListener("keydown", (event) => {
      const { code, target } = event;
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
      const own = target instanceof HTMLButtonElement && code === "Space" ? target : undefined;
      const isSliding = target instanceof HTMLInputElement && code.startsWith("Arrow");
      const isTyping = target instanceof Element && target.matches("select, pre, [role=combobox], [type=number]");
      if (isShortcut || isSliding || isTyping) return;
      const control = own ? own.dataset.control : PAD_KEYS[code];
      const command = commands[event.key.toLowerCase()];
      if (control) this.#press(code, control);
      else command?.();
      if (control || command) event.preventDefault();
    });
    area.addEventListener("pointerdown", ({ target, pointerId }) => {
      if (target instanceof HTMLElement && target.dataset.control) this.#press(pointerId, target.dataset.control);
    });
    // A thumb can slide from one button to the next.
    area.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      const under = this.#down.has(pointerId) && document.elementFromPoint(clientX, clientY);
      if (under instanceof HTMLElement && under.dataset.control) this.#press(pointerId, under.dataset.control);
    });
    area.addEventListener("contextmenu", (event) => {
      if (event.target instanceof HTMLElement && event.target.dataset.control) event.preventDefault();
    });
    window.addEventListener("keyup", ({ code }) => this.#down.delete(code));
    window.addEventListener("pointerup", ({ pointerId }) => this.#down.delete(pointerId));
    window.addEventListener("pointercancel", ({ pointerId }) => this.#down.delete(pointerId));
    window.addEventListener("blur", () => this.#down.clear());
  }

  /**
   * @param {string | number} holder
   * @param {string} control
   */
  #press(holder, control) {
    if (!this.#down.has(holder)) this.#fresh.add(control);
    this.#down.set(holder, control);
  }

  /**
   * @param {boolean} withTaps Whether to count a control that has been let go since it was last seen.
   * @returns {import("./player.js").Controls}
   */
  read(withTaps) {
    const down = new Set([...this.#down.values(), ...(withTaps ? this.#fresh : [])]);
    const direction = Number(down.has("right")) - Number(down.has("left"));
    return { jump: down.has("jump"), direction, run: down.has("run"), crouch: down.has("crouch") };
  }

  /** Hands over the controls with their taps, if there were any since the last call. */
  takeTaps() {
    const controls = this.#fresh.size > 0 ? this.read(true) : undefined;
    this.#fresh.clear();
    return controls;
  }
}

/**
 * Acts on a click, and on a tap while another finger is down, of which a browser makes no click.
 * @param {HTMLButtonElement} button
 * @param {() => void} act
 */
export function onPress(button, act) {
  button.addEventListener("click", act);
  button.addEventListener("pointerup", ({ pointerType }) => pointerType === "touch" && act());
  // A lone finger's tap would be a click as well.
  button.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
}

/** In CSS pixels. A finger that has moved this far along a slider means to move it. */
const SLIDE = 8;

/**
 * Acts when a slider moves. A browser moves one as soon as a finger lands on it, even if that finger goes on to scroll the
 * page, so a touch counts only once it slides along, or lifts.
 * @param {HTMLInputElement} slider
 * @param {() => void} act
 */
export function onSlide(slider, act) {
  /** @type {{x: number, y: number, value: string, isScrolling: boolean} | undefined} A touch that has yet to show what it means. */
  let touch;
  const accept = () => {
    const hasMoved = touch !== undefined && slider.value !== touch.value;
    touch = undefined;
    if (hasMoved) act();
  };
  const undo = () => touch && (slider.value = touch.value);
  slider.addEventListener("pointerdown", ({ pointerType, clientX, clientY }) => {
    touch = pointerType === "touch" ? { x: clientX, y: clientY, value: slider.value, isScrolling: false } : undefined;
  });
  slider.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!touch || touch.isScrolling) return;
    touch.isScrolling = Math.abs(clientY - touch.y) > SLIDE;
    if (!touch.isScrolling && Math.abs(clientX - touch.x) > SLIDE) accept();
  });
  slider.addEventListener("pointerup", () => (touch?.isScrolling ? undo() : accept()));
  slider.addEventListener("pointercancel", () => {
    if (touch) touch.isScrolling = true;
    undo();
  });
  slider.addEventListener("touchend", () => {
    undo();
    // Firefox moves the slider once more after this event.
    setTimeout(() => (touch = undefined));
  });
  slider.addEventListener("input", () => {
    if (!touch) act();
    else if (touch.isScrolling) undo();
  });
}
