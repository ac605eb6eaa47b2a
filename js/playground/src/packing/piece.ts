// One drawn piece, with its name and its number of copies.

import { html } from "../shared.js";
import { button, labelled } from "../widgets/controls.js";
import { type Block, drawingOf, LONGEST_SIDE } from "./blocks.js";
import { Canvas } from "./canvas.js";

const LEAST_SIDE = 5;

/** Without the gaps to its right and below it. */
function trimmed(rows: string[]): string[] {
  const lines = rows.map((row) => row.replace(/\.+$/, ""));
  return lines.slice(0, lines.findLastIndex(Boolean) + 1).map((line) => line || ".");
}

export class PieceCard {
  readonly element: HTMLElement;
  readonly canvas: Canvas;
  readonly #name: HTMLInputElement;
  readonly #traits: HTMLInputElement;
  readonly #note = html("p", { class: "help" }, "Edit this one in the text.");

  /** `change` takes the piece out if it is given nothing. */
  constructor(change: (changes?: Partial<Block>, run?: string) => void) {
    const field = (key: "name" | "traits", attributes: object) => {
      const input = html("input", { autocomplete: "off", pattern: "[^:\\/]*", ...attributes });
      input.addEventListener("input", () => input.reportValidity() && change({ [key]: input.value.trim() }, "field"));
      return input;
    };
    this.#name = field("name", { "aria-label": "Name of the piece" });
    this.#traits = field("traits", { placeholder: "1", title: "Such as 2, 0-2, 1+ or any" });
    const onDraw = (rows: string[], stroke?: string) => change({ rows: trimmed(rows) }, stroke);
    this.canvas = new Canvas("The piece", { mark: () => "#", marks: "#.", onDraw });
    const remove = button("✕", () => change(), { "aria-label": "Delete this piece", title: "Delete this piece" });
    const heading = html("div", { class: "heading" }, this.#name, remove);
    this.element = html(
      "div",
      { class: "piece" },
      heading,
      this.canvas.cells.element,
      this.#note,
      labelled("Copies", this.#traits),
    );
  }

  show(block: Block, isFlat: boolean): void {
    if (document.activeElement !== this.#name) this.#name.value = block.name;
    if (document.activeElement !== this.#traits) this.#traits.value = block.traits;
    const rows = isFlat ? drawingOf(block) : undefined;
    this.canvas.cells.element.hidden = !rows;
    this.#note.hidden = rows !== undefined;
    if (!rows) return;
    // There is always room for one more square.
    const side = Math.max(rows.length, ...rows.map((row) => row.length)) + 1;
    this.canvas.draw(rows, Math.max(LEAST_SIDE, Math.min(side, LONGEST_SIDE)));
  }
}
