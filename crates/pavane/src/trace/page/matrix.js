// The matrix, the part of it that is left, and its items' rules in words.
import { html } from "./elements.js";
import { columnClass, itemHeading, optionRow, showTable } from "./table.js";

const MOST_CHOSEN_NAMES = 12;

const countOf = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const inWords = (names) => new Intl.ListFormat("en-GB").format(names);

function drawGrid(frame, scene, options, items) {
  const hasCosts = scene.state.options.some(({ cost }) => cost !== undefined);
  const cell = (option, item) => {
    const node = scene.state.node(option.row, item.column);
    const text = node?.colour === undefined ? "1" : scene.labels.colours.of(node.colour);
    const one = node ? [html("span", { class: "one", title: node.colour }, text)] : [];
    return html("td", { class: `cell ${columnClass(scene, item)}` }, ...one);
  };
  const cost = (option) => (hasCosts ? [html("td", { class: "cost" }, option.cost)] : []);
  const headings = items.map((item) => itemHeading(scene, item));
  if (hasCosts) headings.push(html("th", { scope: "col", class: "cost" }, "cost"));
  const rows = options.map((option) =>
    optionRow(scene, option, [...items.map((item) => cell(option, item)), ...cost(option)]),
  );
  showTable(frame, scene, headings, rows, items.map(({ column }) => column));
}

function boundsInWords({ min, max }) {
  if (max === null) return min ? `at least ${countOf(min, "option")}` : "any number of options";
  if (min === max) return `exactly ${countOf(min, "option")}`;
  return min ? `${min} to ${max} options` : `at most ${countOf(max, "option")}`;
}

/** A sentence for each item in view that is not covered in the ordinary way. */
function rulesOf({ trace, state, labels }) {
  const name = (item) => labels.items.of(item.name);
  const usualMax = trace.mode === "cover" ? null : 1;
  const bounded = state.items.filter((item) => !item.secondary && (item.min !== 1 || item.max !== usualMax));
  const rules = bounded.map((item) => `${name(item)} takes ${boundsInWords(item)}, and has ${item.used}.`);
  const secondary = state.items.filter((item) => item.secondary);
  if (secondary.length) {
    const subject = secondary.length > 1 ? "are secondary, in italics: each" : "is secondary, in italics: it";
    const colours = Object.keys(trace.colours).length ? ", or any number that agree on its colour" : "";
    rules.push(`${inWords(secondary.map(name))} ${subject} takes at most one option${colours}.`);
  }
  const coloured = secondary.filter((item) => item.colour !== undefined);
  if (coloured.length) rules.push(`Now ${inWords(coloured.map((item) => `${name(item)} is ${item.colour}`))}.`);
  return rules;
}

export function drawMatrices(parts, scene) {
  const { items, options, left } = scene.state;
  const [allItems, allOptions] = scene.trace.size;
  drawGrid(parts.matrix, scene, options, items);
  parts.share.textContent = scene.isWhole
    ? ""
    : `${options.length} of ${countOf(allOptions, "option")}, ${items.length} of ${countOf(allItems, "item")}`;
  parts.rules.replaceChildren(...rulesOf(scene).map((rule) => html("li", {}, rule)));

  const live = options.filter(({ status }) => status === "live");
  const open = items.filter(({ isOpen }) => isOpen);
  if (left[0] === 0 && !live.length) parts.left.replaceChildren(html("p", {}, "Nothing: no item needs more."));
  else if (!open.length && !live.length) parts.left.replaceChildren(html("p", {}, "Nothing in this part of the matrix."));
  else drawGrid(parts.left, scene, live, open);
  parts.remaining.textContent = `${countOf(left[1], "option")}, ${countOf(left[0], "item")} to cover`;
  const names = scene.path.slice(1).map(({ option }) => scene.labels.options.of(option.name));
  const earlier = names.splice(0, Math.max(0, names.length - MOST_CHOSEN_NAMES)).length;
  const listed = earlier ? `${earlier} earlier, then ${names.join(", ")}` : names.join(", ");
  parts.partial.textContent = `Chosen so far: ${listed || "nothing"}`;
}
