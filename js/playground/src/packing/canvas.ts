// Squares that are drawn by pointer, touch or keys.

import { CellGrid, type Place } from "../widgets/cell-grid.js";

const MEANINGS: Record<string, string> = { "#": "cell", "+": "optional", "!": "blocked", ".": "gap" };
/** Turning by this angle keeps the hues of any few pieces far apart. */
const GOLDEN_ANGLE = 137.5;

/** The piece that lies on a square. */
export interface Cover {
  name: string;
  number: number;
  isFirst: boolean;
}

export function paint(element: HTMLElement | SVGElement, cover: Cover | undefined): void {
  element.style.setProperty("--hue", String((cover?.number ?? 0) * GOLDEN_ANGLE + 20));
}

export const initialsOf = (name: string) => [...name].slice(0, 2).join("");

export interface Pen {
  /** What a stroke draws. It erases if it starts on that mark. */
  mark(): string;
  /** The marks that may be typed. */
  marks: string;
  /** The drawing has changed. `stroke` is the same for all the squares of one drag. */
  onDraw(rows: string[], stroke: string | undefined): void;
}

export class Canvas {
  readonly cells: CellGrid;
  #rows: string[] = [];

  constructor(label: string, pen: Pen) {
    const markAt = ([row, column]: Place) => this.#rows[row][column];
    const toggled = (place: Place) => (markAt(place) === pen.mark() ? "." : pen.mark());
    const put = (place: Place, mark: string, stroke?: string) => {
      if (markAt(place) === mark) return;
      const [row, column] = place;
      const line = this.#rows[row];
      pen.onDraw(this.#rows.with(row, line.slice(0, column) + mark + line.slice(column + 1)), stroke);
    };
    const onKey = (key: string, place: Place) => {
      const typed = key.length === 1 && pen.marks.includes(key) ? key : undefined;
      const mark =
        key === " " || key === "Enter" ? toggled(place) : key === "Delete" || key === "Backspace" ? "." : typed;
      if (mark) put(place, mark);
      return mark !== undefined;
    };
    this.cells = new CellGrid(label, "canvas", { onKey });

    const { element } = this.cells;
    let stroke: { mark: string; name: string } | undefined;
    const drag = ({ clientX, clientY }: PointerEvent) => {
      const place = this.cells.placeOf(document.elementFromPoint(clientX, clientY));
      if (place && stroke) put(place, stroke.mark, stroke.name);
    };
    element.addEventListener("pointerdown", (event) => {
      const place = this.cells.placeOf(event.target);
      if (!place || event.button !== 0) return;
      stroke = { mark: toggled(place), name: `stroke ${event.timeStamp}` };
      element.setPointerCapture(event.pointerId);
      put(place, stroke.mark, stroke.name);
    });
    element.addEventListener("pointermove", drag);
    element.addEventListener("lostpointercapture", () => {
      stroke = undefined;
    });
  }

  /** The drawing, filled out with gaps to at least this size. `covers` is keyed by `row,column`. */
  draw(rows: string[], least: number, covers = new Map<string, Cover>()): void {
    const width = Math.max(least, ...rows.map((row) => row.length));
    this.#rows = Array.from({ length: Math.max(least, rows.length) }, (_, row) => (rows[row] ?? "").padEnd(width, "."));
    this.cells.resize(this.#rows.length, width);
    this.cells.forEach((cell, row, column) => {
      const cover = covers.get(`${row},${column}`);
      const meaning = MEANINGS[this.#rows[row][column]];
      const borders = (side: string, down: number, right: number) =>
        covers.get(`${row + down},${column + right}`)?.number === cover?.number ? "" : side;
      const edges = [borders("top", -1, 0), borders("right", 0, 1), borders("bottom", 1, 0), borders("left", 0, -1)];
      cell.className = cover ? `covered ${edges.join(" ")}` : meaning;
      cell.textContent = cover?.isFirst ? initialsOf(cover.name) : "";
      cell.title = cover?.name ?? "";
      cell.ariaLabel = `r${row + 1}c${column + 1}, ${cover ? `piece ${cover.name}` : meaning}`;
      paint(cell, cover);
    });
  }

  get rows(): string[] {
    return this.#rows;
  }
}
