// The nodes and their links, as the engine holds them.
const [PITCH_X, PITCH_Y, NODE, TOP] = [50, 42, 8, 13];

function drawLinks(scene) {
  const { state, before } = scene;
  const left = Math.max(gutter - 14, 34) + PITCH_X / 2 + 14;
  const first = (slanted ? heading : 24) + TOP + 8;
  const [x, y] = [(column) => left + column * PITCH_X, (row) => first + (row + 1) * PITCH_Y];
  const [width, height] = [x(items.length) + (slanted ? margin : 0) - 14, y(options.length) - 14];
  const svg = picture("links", "The linked nodes", width, height);
  byId("links").style.setProperty("--height", `${height * fit("links", width) + 4}px`);
  for (const [id, size] of [["tip", 6], ["fresh-tip", 8]]) {
    const marker = { id, viewBox: "0 0 6 6", refX: 5, refY: 3, markerWidth: size, markerHeight: size, markerUnits: "userSpaceOnUse", orient: "auto" };
    add(add(svg, "marker", marker), "path", { d: "M0 .5 6 3 0 5.5z" });
  }
  const [wires, boxes] = [add(svg, "g"), add(svg, "g")];

  // Runs from `from` to `to` along a lane, and bows out to pass what lies between. With no `to` it is a stub.
  function wire(isVertical, lane, sign, from, to, bows, style) {
    const point = (along, aside) => (isVertical ? `${lane + sign * aside} ${along}` : `${along} ${lane - sign * aside}`);
    const end = to ?? from + sign * 11;
    const bow = isVertical ? 14 : 19;
    const [out, back] = [(along) => from + sign * along, (along) => end - sign * along];
    const detour = `C${point(out(8), 3)} ${point(out(6), bow)} ${point(out(18), bow)}L${point(back(22), bow)}C${point(back(10), bow)} ${point(back(15), 3)} ${point(back(6), 3)}`;
    add(wires, "path", { d: `M${point(from, 3)}${bows ? detour : ""}L${point(end, 3)}`, class: `link ${style}` });
  }

  const columnRows = items.map((_, column) => nodes.filter((node) => node.column === column).map(({ row }) => row));
  const passesNode = (column, from, to) => columnRows[column].some((row) => (row - from) * (row - to) < 0);
  const reach = (node) => (nodes[node].row < 0 ? TOP : NODE);
  const isLinked = (node) => state.up(node) === OUTSIDE || state.down(state.up(node)) === node;
  nodes.forEach(({ row, column }, node) => {
    const role = row < 0 ? scene.columnRole(column) : scene.rowRole(row);
    const isActive = state.isOpen(column) && isLinked(node);
    for (const [sign, link] of [[1, "down"], [-1, "up"]]) {
      const target = state[link](node);
      const rows = target === OUTSIDE ? 0 : sign * (nodes[target].row - row);
      const end = rows > 0 ? y(nodes[target].row) - sign * reach(target) : undefined;
      const style = target !== before[link](node) ? "fresh" : isActive ? "" : role ? "kept" : "kept gone";
      if (isLinked(node) || role) wire(true, x(column), sign, y(row) + sign * reach(node), end, rows > 1 && passesNode(column, row, nodes[target].row), style);
    }
    const group = add(boxes, "g", { class: `node ${role || (isActive ? "" : "gone")}` });
    const square = { x: x(column) - reach(node), y: y(row) - reach(node), width: 2 * reach(node), height: 2 * reach(node) };
    const shape = row < 0 ? (state.isOpen(column) ? "box" : "unlinked") : isLinked(node) ? "one" : "unlinked";
    add(group, "rect", { ...square, rx: role === "chosen" ? NODE : 3, class: shape });
    if (row >= 0) return;
    add(group, "text", { x: x(column), y: y(row) }, state.size(column));
    addItemName(group, column, x(column), y(row) - TOP - 21, slanted);
  });

  // The ring of items that still need options. The root stands at the left.
  const place = (item) => (item === ROOT ? -1 : item);
  add(boxes, "circle", { cx: x(-1), cy: y(-1), r: TOP, class: "box" });
  add(boxes, "text", { x: x(-1), y: y(-1), class: "small" }, "root");
  for (let item = ROOT; item !== OUTSIDE; item = state.right(item) === ROOT ? OUTSIDE : state.right(item)) {
    for (const [sign, link] of [[1, "right"], [-1, "left"]]) {
      const target = state[link](item);
      const columns = target === OUTSIDE ? 0 : sign * (place(target) - place(item));
      const end = columns > 0 ? x(place(target)) - sign * TOP : undefined;
      wire(false, y(-1), sign, x(place(item)) + sign * TOP, end, columns > 1, target === before[link](item) ? "" : "fresh");
    }
  }

  // An option's own links never change.
  options.forEach(({ name, ones }, row) => {
    const role = scene.rowRole(row);
    const fade = role || state.isLive(row) ? "" : "gone";
    addName(add(boxes, "g", { class: `${role} ${fade}` }), { x: left - PITCH_X / 2 - 14, y: y(row), class: "end" }, name, NAME_LENGTH);
    const columns = ones.map(([column]) => column).sort((a, b) => a - b);
    columns.forEach((column, at) => {
      for (const sign of [1, -1]) {
        const next = columns[at + sign];
        wire(false, y(row), sign, x(column) + sign * NODE, next === undefined ? next : x(next) - sign * NODE, false, fade);
      }
    });
  });
  reveal("links", svg.querySelector(".node.chosen"));
}
