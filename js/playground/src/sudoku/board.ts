// The Sudoku grid: cells that lie over a picture of the rules.

import { html } from "../shared.js";
import { digitOf, SAMURAI_SIDE, symbolOf } from "../source.js";
import { CellGrid, type Place } from "../widgets/cell-grid.js";
import { button } from "../widgets/controls.js";
import type { Layout } from "../worker/messages.js";
import { drawRules } from "./picture.js";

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
  readonly #picture = html("div");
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
    this.element.style.setProperty("--side", String(side));
    this.showRules(undefined);
    const key = (label: string, key: string) =>
      button(label, () => this.#press(key, this.cells.cursor), {
        // The cursor stays in the grid.
        mousedown: (event: Event) => event.preventDefault(),
      });
    const symbols = Array.from({ length: this.#highest }, (_, digit) => symbolOf(digit + 1));
    this.keypad.replaceChildren(...symbols.map((symbol) => key(symbol, symbol)), key("Erase", "Delete"));
  }

  /** Without rules the cells draw plain lines of their own. */
  showRules(layout: Layout | undefined): void {
    this.element.classList.toggle("bare", layout === undefined);
    this.#picture.replaceChildren(...(layout ? [drawRules(layout)] : []));
  }
}
