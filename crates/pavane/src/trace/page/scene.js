// All that the panels need to draw one step.
import { stateOf } from "./history.js";

export function sceneAt(trace, tree, labels, index) {
  const step = trace.steps[index];
  const state = stateOf(trace, step.snapshot);
  const across = step.across === undefined ? undefined : stateOf(trace, step.across);
  const previous = stateOf(trace, trace.steps[Math.max(index - 1, 0)].snapshot);
  const path = [];
  for (let node = tree.nodes[index]; node; node = node.parent) path.unshift(node);
  const chosen = state.options.find(({ number }) => across && number === step.option);

  function rowRole({ row, number, status }) {
    if (row === chosen?.row) return "chosen";
    if (step.back?.includes(number)) return "back";
    return across && (status === "live") !== (across.options[row].status === "live") ? "clash" : "";
  }

  return {
    trace,
    labels,
    index,
    step,
    state,
    root: tree.root,
    path,
    // What the links are compared with, to mark those that have just changed.
    before: previous.part === state.part ? previous : step.kind === "relink" ? across : state,
    isWhole: state.items.length === trace.size[0] && state.options.length === trace.size[1],
    rowRole,
    columnRole: ({ column }) => (chosen && state.node(chosen.row, column) ? "covered" : ""),
    isFocus: ({ number }) => step.items?.includes(number) ?? false,
    // The item branched on, and the row of the option that the step is about.
    centre: {
      row: state.options.find(({ number }) => number === step.option)?.row,
      column: state.items.find(({ number }) => number === (step.items?.[0] ?? step.branch))?.column,
    },
  };
}
