// The search tree, as far as the present step has grown it.
import { reveal, svg } from "./elements.js";

const LEVEL = 52;
const LETTER = 7.8;
const RADIUS = 13;

function endingMark({ kind, cost }) {
  return { dead: "✕", cut: `≥ ${cost}`, solution: `★ ${cost ?? ""}` }[kind];
}

/** Gives each node its place: leaves side by side, and each parent over its children. */
function layOut(scene) {
  const placed = [];
  let width = 0;
  const lay = (node, depth, room) => {
    const label = node.option ? scene.labels.options.of(node.option.name) : node.parent ? "…" : "";
    const half = node.parent ? Math.max(RADIUS, (LETTER * [...label].length) / 2 + 8) : RADIUS / 2;
    const mark = node.ending <= scene.index ? endingMark(scene.trace.steps[node.ending]) : "";
    // A leaf leaves room for the widest node above it.
    const needed = Math.max(room, half + 5, (LETTER * mark.length) / 2 + 5);
    const grown = node.children.filter((child) => child.born <= scene.index);
    const children = grown.map((child) => lay(child, depth + 1, needed));
    if (!children.length) width += 2 * needed;
    const x = children.length ? (children[0].x + children.at(-1).x) / 2 : width - needed;
    placed.push({ node, label, half, mark, children, x, y: RADIUS + 2 + depth * LEVEL });
    return placed.at(-1);
  };
  lay(scene.root, 0, 0);
  return { placed, width, height: placed.reduce((most, { y }) => Math.max(most, y), 0) + LEVEL };
}

export function drawTree(frame, scene, goTo) {
  const { placed, width, height } = layOut(scene);
  const path = new Set(scene.path);
  const role = (node) => (path.has(node) ? "chosen" : "");
  const edges = svg("g");
  const twigs = svg("g");
  let present;
  for (const { node, label, half, mark, children, x, y } of placed) {
    for (const child of children) {
      const middle = y + LEVEL / 2;
      const d = `M${x} ${y}C${x} ${middle} ${child.x} ${middle} ${child.x} ${child.y}`;
      edges.append(svg("path", { d, class: `edge ${role(child.node)}` }));
    }
    const down = Math.min(half, RADIUS);
    const click = () => goTo(Number.isFinite(node.ending) ? node.ending : node.born);
    const box = svg("rect", { x: x - half, y: y - down, width: 2 * half, height: 2 * down, rx: down, class: "box" });
    if (label !== node.option?.name) box.append(svg("title", {}, node.option?.name ?? ""));
    twigs.append(svg("g", { class: `twig ${role(node)}`, click }, box, svg("text", { x, y }, label)));
    if (node === scene.path.at(-1)) present = box;
    if (mark) {
      const isSolution = scene.trace.steps[node.ending].kind === "solution";
      twigs.append(svg("text", { x, y: y + 2 * RADIUS, class: isSolution ? "star" : "" }, mark));
    }
  }
  const { scrollTop, scrollLeft } = frame;
  frame.replaceChildren(svg("svg", { width, height, role: "img", "aria-label": "The search tree" }, edges, twigs));
  Object.assign(frame, { scrollTop, scrollLeft });
  reveal(frame, present);
}
