// The nodes and their links, as the engine holds them.
import { html, svg } from "./elements.js";
import { HEAD } from "./history.js";
import { itemHeading, optionRow, showTable } from "./table.js";

/** The size of a cell, as in the style sheet, and half the sides of a one and of a column's top. */
const PITCH = { x: 50, y: 42 };
const NODE = 8;
const TOP = 14;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 0 });

const xOf = (column) => (column - HEAD + 0.5) * PITCH.x;
const yOf = (row) => (row - HEAD + 0.5) * PITCH.y + (row === HEAD ? 2 : 0);
const reach = (row) => (row === HEAD ? TOP : NODE);

/** Runs from `from` to `to` along a lane, and bows out to pass what lies between. With no `to` it is a stub. */
function wire({ isVertical, lane, sign, from, to, bows, style }) {
  const point = (along, aside) => (isVertical ? `${lane + sign * aside} ${along}` : `${along} ${lane - sign * aside}`);
  const end = to ?? from + sign * 9;
  const bow = isVertical ? 14 : 19;
  const out = (along, aside) => point(from + sign * along, aside);
  const back = (along, aside) => point(end - sign * along, aside);
  const detour = `C${out(8, 3)} ${out(6, bow)} ${out(18, bow)}L${back(22, bow)}C${back(10, bow)} ${back(15, 3)} ${back(6, 3)}`;
  return svg("path", { d: `M${point(from, 3)}${bows ? detour : ""}L${point(end, 3)}`, class: `link ${style}` });
}

/** Of `places`, the nearest one beyond `from` in the direction of `sign`. */
const nearest = (places, from, sign) => (sign > 0 ? places : places.toReversed()).find((at) => sign * (at - from) > 0);

/** The row that a link leads to. One that leaves the part in view is followed until it comes back. */
function verticalTarget(state, node, sign) {
  const target = sign > 0 ? node.down : node.up;
  if (target !== undefined || !node.isLinked) return target;
  const linked = state.nodes.filter((other) => other.column === node.column && other.isLinked);
  return nearest(linked.map(({ row }) => row), node.row, sign);
}

function ringOf(state) {
  return [HEAD, ...state.items.filter(({ used, min }) => used < min).map(({ column }) => column)];
}

const ringTarget = (state, column, sign) => state.ring(column, sign) ?? nearest(ringOf(state), column, sign);

function drawNode(scene, node, wires, boxes) {
  const { state, before } = scene;
  const { row, column, isLinked } = node;
  const item = state.items[column];
  const role = row === HEAD ? scene.columnRole(item) : scene.rowRole(state.options[row]);
  const isActive = item.isOpen && isLinked;
  for (const sign of isLinked || role ? [1, -1] : []) {
    const target = verticalTarget(state, node, sign);
    const isAhead = sign * (target - row) > 0;
    const isFresh = isLinked && target !== verticalTarget(before, before.node(row, column), sign);
    wires.append(
      wire({
        isVertical: true,
        lane: xOf(column),
        sign,
        from: yOf(row) + sign * reach(row),
        to: isAhead ? yOf(target) - sign * reach(target) : undefined,
        bows: isAhead && state.nodes.some((other) => other.column === column && (other.row - row) * (other.row - target) < 0),
        style: isFresh ? "fresh" : isActive ? "" : role ? "kept" : "kept gone",
      }),
    );
  }
  const half = reach(row);
  const square = { x: xOf(column) - half, y: yOf(row) - half, width: 2 * half, height: 2 * half };
  const shape = row === HEAD ? (item.isOpen ? "box" : "unlinked") : isLinked ? "solid" : "unlinked";
  const group = svg("g", { class: `node ${role || (isActive ? "" : "gone")}` });
  group.append(svg("rect", { ...square, rx: role === "chosen" ? NODE : 3, class: shape }));
  if (row === HEAD) group.append(svg("text", { x: xOf(column), y: yOf(row) }, COMPACT.format(item.size)));
  boxes.append(group);
}

/** The items that still need options. The root stands at the left. */
function drawRing({ state, before }, wires, boxes) {
  const centre = { x: xOf(HEAD), y: yOf(HEAD) };
  boxes.append(svg("circle", { cx: centre.x, cy: centre.y, r: TOP + 2, class: "box" }), svg("text", centre, "root"));
  for (const column of ringOf(state)) {
    for (const sign of [1, -1]) {
      const target = ringTarget(state, column, sign);
      const columns = sign * (target - column);
      const to = columns > 0 ? xOf(target) - sign * TOP : undefined;
      const style = target === ringTarget(before, column, sign) ? "" : "fresh";
      const from = xOf(column) + sign * TOP;
      wires.append(wire({ isVertical: false, lane: centre.y, sign, from, to, bows: columns > 1, style }));
    }
  }
}

/** An option's own links never change. */
function drawRowLinks(scene, option, wires) {
  const style = scene.rowRole(option) || option.status === "live" ? "" : "gone";
  const columns = scene.state.items.map(({ column }) => column).filter((column) => scene.state.node(option.row, column));
  for (const column of columns) {
    for (const sign of [1, -1]) {
      const next = nearest(columns, column, sign);
      const to = next === undefined ? undefined : xOf(next) - sign * NODE;
      const from = xOf(column) + sign * NODE;
      wires.append(wire({ isVertical: false, lane: yOf(option.row), sign, from, to, bows: false, style }));
    }
  }
}

function arrowTip(id, size) {
  const box = { viewBox: "0 0 6 6", refX: 5, refY: 3, markerWidth: size, markerHeight: size };
  return svg("marker", { id, ...box, markerUnits: "userSpaceOnUse", orient: "auto" }, svg("path", { d: "M0 .5 6 3 0 5.5z" }));
}

export function drawLinks(frame, scene) {
  const { items, options, nodes } = scene.state;
  const wires = svg("g");
  const boxes = svg("g");
  for (const node of nodes) drawNode(scene, node, wires, boxes);
  drawRing(scene, wires, boxes);
  for (const option of options) drawRowLinks(scene, option, wires);
  const size = { width: (items.length + 1) * PITCH.x, height: (options.length + 1) * PITCH.y };
  const picture = svg("svg", { ...size, role: "img", "aria-label": "The linked nodes" });
  picture.append(arrowTip("tip", 6), arrowTip("fresh-tip", 8), wires, boxes);

  // The picture lies over a table of empty cells, which holds the names.
  const columns = [HEAD, ...items.map(({ column }) => column)];
  const cells = () => columns.map(() => html("td"));
  const tops = html("tr", {}, html("th", { scope: "row" }), ...cells());
  tops.children[1].append(picture);
  const headings = [html("td"), ...items.map((item) => itemHeading(scene, item))];
  showTable(frame, scene, headings, [tops, ...options.map((option) => optionRow(scene, option, cells()))], columns);
}
