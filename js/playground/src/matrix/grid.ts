// The matrix as cells to click.

import { html, shortLabels } from "../shared.js";
import { CellGrid, type Place } from "../widgets/cell-grid.js";
import { type Item, isPlain, type Matrix } from "./model.js";

const LABEL_LENGTH = 18;
/** Longer names of items stand upright. */
const LEVEL_LENGTH = 3;

function boundsLabel(item: Item): string {
  const { secondary, min, max } = item;
  if (secondary || isPlain(item)) return "";
  return max === null ? `${min}+` : min === max ? `${min}×` : `${min}–${max}`;
}

export class MatrixGrid {
  readonly cells: CellGrid;
  readonly #head = html("thead");
  #matrix: Matrix = { items: [], options: [] };

  constructor(onEdit: () => void, onMove: (place: Place) => void) {
    const set = ([row, column]: Place, wanted?: boolean) => {
      const { ones } = this.#matrix.options[row];
      const item = this.#matrix.items[column];
      if (wanted ?? !ones.has(item)) ones.set(item, ones.get(item) ?? "");
      else ones.delete(item);
      onEdit();
    };
    const onKey = (key: string, place: Place) => {
      if (key === " " || key === "Enter") set(place);
      else if (key === "Delete" || key === "Backspace") set(place, false);
      else if (key === "0" || key === "1") {
        set(place, key === "1");
        const wraps = place[1] + 1 === this.cells.columns && place[0] + 1 < this.cells.rows;
        this.cells.focus(wraps ? [place[0] + 1, 0] : [place[0], place[1] + 1]);
      } else return false;
      return true;
    };
    this.cells = new CellGrid("The matrix", "matrix", { onKey, onMove });
    this.cells.element.prepend(this.#head);
    this.cells.element.addEventListener("click", ({ target }) => {
      const place = this.cells.placeOf(target);
      if (place) set(place);
    });
  }

  /** `chosen` has the rows of a solution. */
  draw(matrix: Matrix, chosen?: Set<number | undefined>): void {
    this.#matrix = matrix;
    const { items, options } = matrix;
    const { cells } = this;
    cells.resize(options.length, items.length);
    const itemNames = items.map(({ name }) => name);
    const optionNames = options.map(({ name }, row) => name ?? `${row + 1}`);
    const itemLabels = shortLabels(itemNames, LABEL_LENGTH);
    const optionLabels = shortLabels(optionNames, LABEL_LENGTH);
    const hasCosts = options.some(({ cost }) => cost !== undefined);

    const headings = items.map((item, column) => {
      const click = () => cells.focus([cells.cursor[0], column]);
      const name = html("span", { class: "name", title: item.name }, itemLabels.get(item.name) ?? "");
      return html(
        "th",
        { scope: "col", class: item.secondary && "secondary", click },
        name,
        html("small", {}, boundsLabel(item)),
      );
    });
    if (hasCosts) headings.push(html("th", { scope: "col", class: "cost" }, "cost"));
    this.#head.replaceChildren(html("tr", {}, html("td"), ...headings));
    this.#head.classList.toggle(
      "upright",
      itemNames.some((name) => name.length > LEVEL_LENGTH),
    );

    for (const [row, line] of [...cells.body.rows].entries()) {
      const click = () => cells.focus([row, cells.cursor[1]]);
      const name = optionNames[row];
      for (const old of line.querySelectorAll("th, .cost")) old.remove();
      line.prepend(html("th", { scope: "row", title: name, click }, optionLabels.get(name) ?? ""));
      if (hasCosts) line.append(html("td", { class: "cost" }, options[row].cost ?? ""));
      line.className = chosen ? (chosen.has(row) ? "picked" : "passed") : "";
    }
    cells.forEach((cell, row, column) => {
      const colour = options[row].ones.get(items[column]);
      cell.className = colour === undefined ? "" : "on";
      cell.textContent = colour === undefined ? "0" : colour || "1";
    });
  }
}
