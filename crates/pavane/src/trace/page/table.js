// A table whose names stay in view as it scrolls. Both matrices and the links are drawn in one.
import { html, reveal } from "./elements.js";

const MARKS = {
  chosen: ["▶", "chosen now"],
  clash: ["✕", "clashes"],
  back: ["↩", "comes back"],
  taken: ["✓", "chosen before"],
  aside: ["–", "set aside"],
};
/** Longer names of items stand upright. */
const LEVEL_LENGTH = 3;

const nameOf = (name, labels) => html("span", { class: "name", title: name }, labels.of(name));

export function columnClass(scene, item) {
  const role = scene.columnRole(item) || (item.isOpen ? "" : "gone");
  return `${role}${scene.isFocus(item) ? " focus" : ""}${item.secondary ? " secondary" : ""}`;
}

export function itemHeading(scene, item) {
  return html("th", { scope: "col", class: `column ${columnClass(scene, item)}` }, nameOf(item.name, scene.labels.items));
}

export function optionRow(scene, option, cells) {
  const role = scene.rowRole(option) || option.status;
  const [mark, meaning] = MARKS[role] ?? [""];
  const sign = html("span", { class: "mark", role: meaning && "img", "aria-label": meaning, title: meaning }, mark);
  const heading = html("th", { scope: "row" }, html("div", {}, sign, nameOf(option.name, scene.labels.options)));
  return html("tr", { class: `row ${role}`, "data-row": option.row }, heading, ...cells);
}

/** Fills a frame, and scrolls it to the cell where the step happens. `columns` has the place of each heading. */
export function showTable(frame, scene, headings, rows, columns) {
  const { items, options } = scene.labels;
  const isUpright = items.longest > LEVEL_LENGTH;
  const table = html(
    "table",
    { class: isUpright ? "upright" : "" },
    html("thead", {}, html("tr", {}, html("td", { class: "corner" }), ...headings)),
    html("tbody", {}, ...rows),
  );
  frame.style.setProperty("--gutter", options.longest);
  frame.style.setProperty("--heading", isUpright ? items.longest : 2);
  const { scrollTop, scrollLeft } = frame;
  frame.replaceChildren(table);
  Object.assign(frame, { scrollTop, scrollLeft });
  const row = table.querySelector(`[data-row="${scene.centre.row}"]`) ?? table.querySelector("tr.taken, tr.live");
  reveal(frame, row?.children[1 + Math.max(0, columns.indexOf(scene.centre.column))]);
}
