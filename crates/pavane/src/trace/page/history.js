// The recording: the state of the links at any step, and the tree that the steps grow.
const { title, trace } = JSON.parse(document.getElementById("data").textContent);
const { items, options, steps } = trace;
const ROOT = items.length;
const OUTSIDE = -1;

// The tops of the columns, which lie in row -1, and then the ones.
const nodes = [
  ...items.map((_, column) => ({ row: -1, column })),
  ...options.flatMap((option, row) => option.ones.map(([column]) => ({ row, column }))),
];

function stateAt(index) {
  const values = [];
  for (const step of steps.slice(0, index + 1)) {
    for (const [place, value] of step.changes ?? []) values[place] = value;
  }
  const head = (item, field) => values[2 * nodes.length + 4 * item + field];
  return {
    up: (node) => values[2 * node],
    down: (node) => values[2 * node + 1],
    left: (item) => head(item, 0),
    right: (item) => head(item, 1),
    size: (item) => head(item, 2),
    isLive: (option) => head(ROOT + 1, option) === 1,
    // An item matters while it needs options, or can still rule some out.
    isOpen(item) {
      const { min, max } = items[item];
      return head(item, 3) < min || (head(item, 3) < max && (min === 0 || trace.mode === "exact"));
    },
  };
}

// Gives each step its node. A node knows the step that made it and the step that closed it.
const treeRoot = { label: "", born: 0, children: [] };
{
  let here = treeRoot;
  const sprout = (label, born) => {
    const child = { label, born, parent: here, children: [] };
    here.children.push(child);
    return child;
  };
  steps.forEach((step, index) => {
    if (step.kind === "try") here = sprout(step.option[1], index);
    if (step.kind === "relink") here = here.parent;
    if (["dead", "cut", "solution"].includes(step.kind)) {
      // After some children, a cut stands for all the branches that are left.
      (here.children.length ? sprout("…", index) : here).ending = index;
    }
    step.node = here;
  });
}

function pathTo(node) {
  return node.parent ? [...pathTo(node.parent), node] : [node];
}

// All that the panels need to draw one step.
function sceneAt(index) {
  const step = steps[index];
  const shift = { try: 1, unlink: -1, relink: -1 }[step.kind];
  const [state, other] = [stateAt(index), stateAt(Math.min(index + (shift ?? 0), steps.length - 1))];
  const option = shift && step.option[0];
  const path = pathTo(step.node);
  const taken = new Set(path.slice(1).map((node) => steps[node.born].option[0]));
  const covered = new Set(options[option]?.ones.map(([column]) => column));
  const clashes = (row) => shift && state.isLive(row) !== other.isLive(row);
  return {
    index, step, state, path, taken,
    before: stateAt(Math.max(index - 1, 0)),
    focus: new Set(step.items),
    rowRole: (row) => (row === option ? "chosen" : clashes(row) ? "clash" : ""),
    columnRole: (column) => (covered.has(column) ? "covered" : ""),
  };
}
