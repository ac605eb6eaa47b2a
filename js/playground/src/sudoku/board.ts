// The Sudoku grid. The solver draws its lines, cages and marks, and the cells lie over that picture.

import { html } from "../shared.js";
import { digitOf, symbolOf } from "../source.js";
import { CellGrid, type Place } from "../widgets/cell-grid.js";
import { button, pictureAddress } from "../widgets/controls.js";

/** The measures of the solver's picture. */
const CELL = 40;
const MARGIN = 16;
export const SAMURAI_SIDE = 21;

export interface Shown {
  digit: number;
  /** Who put it there. */
  role: "clue" | "entry" | "answer";
  mark?: "wrong" | "look" | "target";
}

function isOnBoard(side: number, row: number, column: number): boolean {
  const inCorner = (place: number) => place < 9 || place >= 12;
  const inMiddle = (place: number) => place >= 6 && place < 15;
  return side !== SAMURAI_SIDE || (inCorner(row) && inCorner(column)) || (inMiddle(row) && inMiddle(column));
}

export class Board {
  readonly element: HTMLElement;
  readonly keypad = html("div", { class: "keypad", role: "group", "aria-label": "Digits" });
  readonly cells = new CellGrid("The Sudoku grid", "sudoku", { onKey: (key, place) => this.#press(key, place) });
  readonly #picture = html("img", { alt: "" });
  #side = 0;

  /** `enter` says whether the cursor is to move on. */
  constructor(readonly enter: (cell: number, digit: number) => boolean) {
    this.element = html("div", { class: "board" }, this.#picture, this.cells.element);
  }

  get #highest(): number {
    return this.#side === SAMURAI_SIDE ? 9 : this.#side;
  }

  #press(key: string, [row, column]: Place): boolean {
    const erases = key === "Backspace" || key === "Delete";
    const digit = erases ? 0 : digitOf(key);
    if (!erases && !(/^[ .0-9a-z]$/i.test(key) && digit <= this.#highest)) return false;
    const side = this.#side;
    let cell = row * side + column;
    if (!isOnBoard(side, row, column) || !this.enter(cell, digit) || key === "Delete") return true;
    const placeOf = (cell: number): Place => [Math.floor(cell / side), cell % side];
    do cell = Math.max(0, Math.min(cell + (erases ? -1 : 1), side * side - 1));
    while (!isOnBoard(side, ...placeOf(cell)));
    this.cells.focus(placeOf(cell));
    return true;
  }

  draw(shown: Shown[]): void {
    const side = Math.sqrt(shown.length);
    if (side !== this.#side) this.#resize(side);
    this.cells.forEach((cell, row, column) => {
      const { digit, role, mark = "" } = shown[row * side + column];
      cell.textContent = digit ? symbolOf(digit) : "";
      cell.className = isOnBoard(side, row, column) ? `${role} ${mark}` : "gap";
      cell.ariaLabel = `r${row + 1}c${column + 1}, ${digit ? `${role} ${symbolOf(digit)}` : "empty"}`;
      cell.ariaInvalid = String(mark === "wrong");
    });
  }

  #resize(side: number): void {
    this.#side = side;
    this.cells.resize(side, side);
    this.showPicture(undefined);
    const key = (label: string, key: string) =>
      button(label, () => this.#press(key, this.cells.cursor), {
        // The cursor stays in the grid.
        mousedown: (event: Event) => event.preventDefault(),
      });
    const symbols = Array.from({ length: this.#highest }, (_, digit) => symbolOf(digit + 1));
    this.keypad.replaceChildren(...symbols.map((symbol) => key(symbol, symbol)), key("Erase", "Delete"));
  }

  /** Without a picture the cells draw plain lines of their own. */
  showPicture(svg: string | undefined, keepsColours = false): void {
    const grid = this.#side * CELL;
    const width = Number(svg?.match(/viewBox="0 0 ([\d.]+)/)?.[1] ?? grid + 2 * MARGIN);
    const measures = { width, grid, margin: MARGIN, side: this.#side };
    for (const [name, value] of Object.entries(measures)) this.element.style.setProperty(`--${name}`, String(value));
    this.element.classList.toggle("bare", svg === undefined);
    this.element.classList.toggle("paper", keepsColours);
    if (svg !== undefined) this.#picture.src = pictureAddress(svg);
  }
}
