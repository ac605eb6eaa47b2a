// The whole matrix, and the part of it that is left.
const CELL = 30;
const NAME_LENGTH = 14;
const slanted = widest(items, NAME_LENGTH) > CELL - 4;
const gutter = widest(options, NAME_LENGTH) + 30;
const heading = slanted ? widest(items, NAME_LENGTH) * 0.87 + 22 : 30;
const margin = options.some(({ cost }) => cost) ? 56 : slanted ? heading / 2 : 12;
const matrixWidth = (columns) => gutter + columns * CELL + margin;
const matrixHeight = (rows) => heading + rows * CELL + 4;

function addItemName(parent, item, x, y, isSlanted) {
  const style = items[item].min ? "" : "optional";
  const place = isSlanted ? { transform: `translate(${x} ${y + 4}) rotate(-60)`, class: `start ${style}` } : { x, y, class: style };
  addName(parent, place, items[item].name, NAME_LENGTH);
}

function drawGrid(id, label, scene, rows, columns) {
  const scale = fit("matrix", matrixWidth(items.length));
  const [width, height] = [columns.length * CELL, rows.length * CELL];
  const svg = picture(id, label, matrixWidth(columns.length), matrixHeight(rows.length), scale);
  byId(id).style.setProperty("--height", `${Math.max(150, matrixHeight(options.length) * scale + 4)}px`);
  const pattern = { id: `${id}-hatch`, width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" };
  add(add(svg, "pattern", pattern), "path", { d: "M3 0v6", class: "hatch" });
  const centre = (place) => gutter + (place + 0.5) * CELL;
  columns.forEach((column, place) => {
    const role = scene.columnRole(column);
    const group = add(svg, "g", { class: `column ${role || (scene.state.isOpen(column) ? "" : "gone")}` });
    const strip = { x: centre(place) - CELL / 2 + 2, y: heading, width: CELL - 4, height, rx: 6 };
    if (role) add(group, "rect", { ...strip, fill: `url(#${id}-hatch)` });
    if (scene.focus.has(column)) add(group, "rect", { ...strip, class: "focus" });
    addItemName(group, column, centre(place), heading - 13, slanted);
  });
  rows.forEach((row, place) => {
    const [{ name, cost, ones }, role] = [options[row], scene.rowRole(row)];
    const isTaken = scene.taken.has(row);
    const y = heading + (place + 0.5) * CELL;
    const group = add(svg, "g", { class: `row ${role || (isTaken || scene.state.isLive(row) ? "" : "gone")}` });
    if (role) add(group, "rect", { x: 0, y: y - CELL / 2 + 2, width: gutter + width, height: CELL - 4, rx: 6, class: "band" });
    if (role === "clash") add(group, "path", { d: `M${gutter} ${y}h${width}`, class: "strike" });
    add(group, "text", { x: 11, y }, { chosen: "▶", clash: "✕" }[role] ?? (isTaken ? "✓" : ""));
    addName(group, { x: gutter - 6, y, class: isTaken ? "end strong" : "end" }, name, NAME_LENGTH);
    if (cost) addName(group, { x: gutter + width + 6, y, class: "start small" }, cost, 8);
    const colours = new Map(ones);
    const zeros = columns.map((column, at) => (colours.has(column) ? "" : `M${centre(at) - 1.5} ${y - 1.5}h3v3h-3z`));
    add(group, "path", { d: zeros.join(""), class: "zero" });
    columns.forEach((column, at) => {
      if (!colours.has(column)) return;
      const rx = role === "chosen" || isTaken ? 10 : 4;
      add(group, "rect", { x: centre(at) - 10, y: y - 10, width: 20, height: 20, rx, class: "one" });
      addName(group, { x: centre(at), y, class: "inverse" }, colours.get(column) ?? "1", 2);
    });
  });
  reveal(id, svg.querySelector(".row.chosen") ?? svg.querySelector(".focus"));
}

function drawMatrices(scene) {
  const [rows, columns] = [[...options.keys()], [...items.keys()]];
  drawGrid("matrix", "The matrix", scene, rows, columns);
  const open = columns.filter(scene.state.isOpen);
  drawGrid("left", "The matrix that is left", scene, rows.filter(scene.state.isLive), open);
  if (scene.state.right(ROOT) === ROOT && !open.length) {
    byId("left").replaceChildren(Object.assign(document.createElement("p"), { textContent: "Nothing: every item is covered." }));
  }
  const names = scene.path.slice(1).map((node) => node.label);
  byId("partial").textContent = `Chosen so far: ${shorten(names.join(", "), 200) || "nothing"}`;
}
