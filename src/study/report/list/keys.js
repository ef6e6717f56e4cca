// Makes many links or buttons one stop for Tab, with the arrow keys moving among them.

/**
 * @param {HTMLElement} group
 * @param {string} selector Its members. One of them has a `tabIndex` of 0.
 * @param {() => Record<string, number>} strides How many members each key moves by.
 * @param {() => void} nearEnd Called before a move past the last member, and may add more.
 */
export function rove(group, selector, strides, nearEnd = () => {}) {
  const members = () => /** @type {HTMLElement[]} */ ([...group.querySelectorAll(selector)]);
  group.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    group.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    target.tabIndex = 0;
  });
  group.addEventListener("keydown", (event) => {
    const stride = { Home: -Infinity, End: Infinity, ...strides() }[event.key];
    if (stride === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const wanted = members().findIndex((member) => member === event.target) + stride;
    if (wanted >= members().length) nearEnd();
    const member = members().at(wanted >= members().length ? -1 : Math.max(0, wanted));
    member?.focus({ preventScroll: true });
    member?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}
