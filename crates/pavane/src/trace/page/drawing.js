// SVG elements. Names from the file only ever become text nodes.
const byId = (id) => document.getElementById(id);
const LETTER = 7.6;

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function shorten(name, length) {
  const letters = [...name];
  return letters.length > length ? letters.slice(0, length - 1).join("") + "…" : name;
}

function addName(parent, attributes, name, length) {
  const text = add(parent, "text", attributes, shorten(name, length));
  if (text.textContent !== name) add(text, "title", {}, name);
}

function widest(named, length) {
  return LETTER * Math.max(1, ...named.map(({ name }) => [...shorten(name, length)].length));
}

// An empty picture in a frame. It shrinks to fit while it stays legible, and scrolls after that.
function picture(id, label, width, height, scale = fit(id, width)) {
  const frame = byId(id);
  const svg = frame.querySelector("svg") ?? add(frame, "svg", { role: "img", "aria-label": label });
  frame.replaceChildren(svg);
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("width", width * scale);
  svg.setAttribute("height", height * scale);
  return svg;
}

function fit(id, width) {
  return Math.max(0.6, Math.min(1.1, (byId(id).clientWidth - 2) / width));
}

// Scrolls a frame, if need be, until an element's top left corner shows.
function reveal(id, element) {
  if (!element) return;
  const frame = byId(id);
  const [outer, inner] = [frame.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top < outer.top || inner.top > outer.bottom - 50) {
    frame.scrollTop += inner.top - outer.top - outer.height / 2;
  }
  if (inner.left < outer.left || inner.left > outer.right - 50) {
    frame.scrollLeft += inner.left - outer.left - outer.width / 2;
  }
}
