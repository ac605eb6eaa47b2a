// The search tree, as far as the present step has grown it.
const [LEVEL, LABEL_LENGTH] = [54, 14];

function drawTree(scene, goTo) {
  const placed = [];
  let width = 6;
  const half = (node) => Math.max(13, widest([{ name: node.label }], LABEL_LENGTH) / 2 + 7);
  const mark = ({ kind, cost }) => ({ dead: "✕", cut: `≥ ${cost}`, solution: `★ ${cost ?? ""}` })[kind];
  const room = Math.max(18, ...steps.map((step) => (step.option ? half({ label: step.option[1] }) : 0))) + 5;
  (function lay(node, depth) {
    const children = node.children.filter((child) => child.born <= scene.index).map((child) => lay(child, depth + 1));
    const x = children.length ? (children[0].x + children.at(-1).x) / 2 : (width += 2 * room) - room;
    placed.push({ node, children, x, y: 16 + depth * LEVEL });
    return placed.at(-1);
  })(treeRoot, 0);
  const svg = picture("tree", "The search tree", width + 6, Math.max(...placed.map(({ y }) => y)) + 42);
  const [edges, twigs] = [add(svg, "g"), add(svg, "g")];
  const role = (node) => (scene.path.includes(node) ? "chosen" : "");
  for (const { node, children, x, y } of placed) {
    for (const child of children) {
      const middle = y + LEVEL / 2;
      add(edges, "path", { d: `M${x} ${y}C${x} ${middle} ${child.x} ${middle} ${child.x} ${child.y}`, class: `edge ${role(child.node)}` });
    }
    const twig = add(twigs, "g", { class: `twig ${role(node)}` });
    const [across, down] = node.parent ? [half(node), 13] : [7, 7];
    add(twig, "rect", { x: x - across, y: y - down, width: 2 * across, height: 2 * down, rx: down, class: "box" });
    addName(twig, { x, y }, node.label, LABEL_LENGTH);
    twig.addEventListener("click", () => goTo(node.ending ?? node.born));
    if (node.ending <= scene.index) {
      const ending = steps[node.ending];
      addName(add(twigs, "g", { class: ending.kind === "solution" ? "star" : "" }), { x, y: y + 26 }, mark(ending), 7);
    }
  }
  reveal("tree", svg.querySelector(".twig.chosen"));
}
