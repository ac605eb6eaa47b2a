// Elements of the page. Names from a problem only ever become text nodes and attribute values.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children);
  return element;
}

/**
 * An attribute whose value is a function is a listener; one that is false or undefined is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {(Node | string)[]} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Scrolls a frame, if need be, until an element shows clear of the names that stick to its top and left. */
export function reveal(frame, element) {
  if (!element) return;
  const outer = frame.getBoundingClientRect();
  const corner = frame.querySelector(".corner")?.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  const shift = (from, to, start, end) => (start >= from && end <= to ? 0 : (start + end - from - to) / 2);
  frame.scrollTop += shift(corner?.bottom ?? outer.top, outer.top + frame.clientHeight, inner.top, inner.bottom);
  frame.scrollLeft += shift(corner?.right ?? outer.left, outer.left + frame.clientWidth, inner.left, inner.right);
}

/** Browsers refuse a page that rewrites its address much more often. */
const ADDRESS_PAUSE_MS = 350;

/** Gives a function that keeps the part of the address after `#` up to date, however often it is called. */
export function addressWriter() {
  let wanted;
  let isResting = false;
  const write = () => {
    isResting = wanted !== undefined;
    if (!isResting) return;
    history.replaceState(null, "", `#${wanted}`);
    wanted = undefined;
    setTimeout(write, ADDRESS_PAUSE_MS);
  };
  addEventListener("hashchange", () => (wanted = undefined));
  return (/** @type {string} */ fragment) => {
    wanted = fragment;
    // A notebook shows the page in a frame that has no address.
    if (!isResting && location.protocol !== "about:") write();
  };
}
