// A grid of cells with one cursor: Tab enters and leaves it, and the arrows move within it.

import { html } from "../shared.js";

export type Place = readonly [row: number, column: number];

export interface GridListeners {
  /** Says whether it took the key. */
  onKey(key: string, place: Place): boolean;
  onMove?(place: Place): void;
}

export class CellGrid {
  readonly body = html("tbody");
  readonly element: HTMLTableElement;
  #cells: HTMLElement[][] = [];
  #cursor: Place = [0, 0];

  constructor(label: string, kind: string, listeners: GridListeners) {
    this.element = html("table", { role: "grid", class: kind, "aria-label": label }, this.body);
    this.element.addEventListener("focusin", ({ target }) => {
      const place = this.placeOf(target);
      if (!place) return;
      this.#setCursor(place);
      listeners.onMove?.(place);
    });
    this.element.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !this.placeOf(event.target)) return;
      const [row, column] = this.#cursor;
      const moves: Record<string, Place> = {
        ArrowUp: [row - 1, column],
        ArrowDown: [row + 1, column],
        ArrowLeft: [row, column - 1],
        ArrowRight: [row, column + 1],
        Home: [row, 0],
        End: [row, this.columns - 1],
      };
      if (moves[event.key]) this.focus(moves[event.key]);
      else if (!listeners.onKey(event.key, this.#cursor)) return;
      event.preventDefault();
    });
  }

  get rows(): number {
    return this.#cells.length;
  }

  get columns(): number {
    return this.#cells[0]?.length ?? 0;
  }

  get cursor(): Place {
    return this.#cursor;
  }

  /** Makes new cells, unless the size stays the same. */
  resize(rows: number, columns: number): void {
    if (rows === this.rows && columns === this.columns) return;
    const hadFocus = this.element.contains(document.activeElement);
    this.#cells = Array.from({ length: rows }, (_, row) =>
      Array.from({ length: columns }, (_, column) => html("td", { tabindex: -1, "data-place": `${row},${column}` })),
    );
    this.body.replaceChildren(...this.#cells.map((cells) => html("tr", {}, ...cells)));
    this.element.style.setProperty("--columns", String(columns));
    this.#setCursor(this.#cursor);
    if (hadFocus) this.focus(this.#cursor);
  }

  forEach(visit: (cell: HTMLElement, row: number, column: number) => void): void {
    for (const [row, cells] of this.#cells.entries()) {
      for (const [column, cell] of cells.entries()) visit(cell, row, column);
    }
  }

  /** Moves the cursor, or as near as the grid's edges allow. */
  focus(place: Place): void {
    this.#setCursor(place)?.focus();
  }

  placeOf(target: EventTarget | null): Place | undefined {
    const cell = target instanceof Element ? target.closest<HTMLElement>("[data-place]") : null;
    if (!cell || !this.element.contains(cell)) return undefined;
    const [row, column] = String(cell.dataset.place).split(",").map(Number);
    return [row, column];
  }

  #setCursor([row, column]: Place): HTMLElement | undefined {
    const within = (place: number, count: number) => Math.max(0, Math.min(place, count - 1));
    this.#cells[this.#cursor[0]]?.[this.#cursor[1]]?.setAttribute("tabindex", "-1");
    this.#cursor = [within(row, this.rows), within(column, this.columns)];
    const cell = this.#cells[this.#cursor[0]]?.[this.#cursor[1]];
    cell?.setAttribute("tabindex", "0");
    return cell;
  }
}
