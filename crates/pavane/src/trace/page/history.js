// The recording: the state of the links in a snapshot, and the tree that the steps grow.

/** The row of the columns' tops, and the column of the ring's root. */
export const HEAD = -1;
const RADIX = 36;

/** A row or a column, or undefined for one that is not drawn. */
const placeOf = (digit) => (digit === "." ? undefined : parseInt(digit, RADIX) + HEAD);

/** Rows and columns count within the snapshot's part of the matrix. */
export function stateOf(trace, number) {
  const snapshot = trace.snapshots[number];
  const part = trace.parts[snapshot.part];
  const places = [
    ...part.items.map((_, column) => [HEAD, column]),
    ...part.ones.flatMap((columns, row) => [...columns].map((digit) => [row, parseInt(digit, RADIX)])),
  ];
  const grid = new Map();
  const key = (row, column) => row * RADIX + column;
  const nodes = places.map(([row, column], at) => {
    const [up, down, linked] = snapshot.links.slice(3 * at, 3 * at + 3);
    const node = { row, column, up: placeOf(up), down: placeOf(down), isLinked: linked === "1", colour: undefined };
    grid.set(key(row, column), node);
    return node;
  });
  for (const [row, column, colour] of part.colours ?? []) grid.get(key(row, column)).colour = trace.colours[colour];
  const colours = new Map(snapshot.colours);
  const items = part.items.map((number, column) => {
    const { min, max } = trace.items[number];
    const used = snapshot.used[column];
    // An item matters while it needs options, or can still rule some out.
    const isOpen = used < min || (max !== null && (used < max || (colours.has(column) && snapshot.sizes[column] > 0)));
    const colour = trace.colours[colours.get(column)];
    return { ...trace.items[number], number, column, used, size: snapshot.sizes[column], colour, isOpen };
  });
  const statuses = { l: "live", c: "taken", a: "aside", g: "gone" };
  return {
    part: snapshot.part,
    left: snapshot.left,
    items,
    options: part.options.map((number, row) => ({
      ...trace.options[number],
      number,
      row,
      status: statuses[snapshot.rows[row]],
    })),
    nodes,
    node: (row, column) => grid.get(key(row, column)),
    ring: (column, sign) => placeOf(snapshot.ring[2 * (column - HEAD) + Number(sign > 0)]),
  };
}

/** The root of the tree, and each step's node. A node knows the step that made it and the step that closed it. */
export function growTree(trace) {
  const sprout = (parent, option, born) => {
    const child = { option, born, parent, children: [], ending: Infinity };
    parent?.children.push(child);
    return child;
  };
  const root = sprout(undefined, undefined, 0);
  let here = root;
  const nodes = trace.steps.map((step, index) => {
    if (step.kind === "try") here = sprout(here, trace.options[step.option], index);
    if (step.kind === "relink") here = here.parent;
    if (["dead", "cut", "solution"].includes(step.kind)) {
      // After some children, an ending stands for all the branches that are left.
      (here.children.length ? sprout(here, undefined, index) : here).ending = index;
    }
    return here;
  });
  return { root, nodes };
}
