// A packing puzzle as drawings and as text. The text is the puzzle, and drawing rewrites one block of it.

import { type Action, type Desk, type Editor, faultOf } from "../desk.js";
import { countAction, type Display, hintAction, listAction, solveAction, watchAction } from "../questions.js";
import { html } from "../shared.js";
import type { PackingSource } from "../source.js";
import { button, Choice, card, help, labelled, menu, tools } from "../widgets/controls.js";
import { lineSwitches } from "../widgets/switches.js";
import { TextEditor } from "../widgets/text-editor.js";
import { counted, freeName } from "../words.js";
import type { Output, Solution } from "../worker/messages.js";
import { type Block, blocksOf, cellNamesOf, drawingOf, LONGEST_SIDE, rewritten } from "./blocks.js";
import { Canvas, type Cover } from "./canvas.js";
import { drawLayers } from "./picture.js";
import { PieceCard } from "./piece.js";

const SETS = ["monominoes", "dominoes", "trominoes", "tetrominoes", "pentominoes", "hexominoes", "kanoodle", "soma"];
const SWITCHES = { "No turning": "turn: no", "No flipping": "flip: no", "Any number of each": "copies: any" };
const MOST_CARDS = 60;

export class PackingEditor implements Editor<PackingSource>, Display {
  readonly partNoun = "piece";
  readonly element: HTMLElement;
  readonly actions: Action[];
  readonly #desk: Desk;
  readonly #text = new TextEditor("packing-text", "The puzzle as text", () => this.#changed("text"));
  readonly #switches = lineSwitches(this.#text, SWITCHES, () => this.#changed());
  readonly #pen = new Choice("What to draw", { "#": "Cell", "+": "Optional", "!": "Blocked" });
  readonly #board = new Canvas("The board", {
    mark: () => this.#pen.value,
    marks: "#+!.",
    onDraw: (rows, stroke) => this.#rewrite("board", 0, { traits: "", rows }, stroke),
  });
  readonly #size = [0, 1].map(() =>
    html("input", {
      type: "number",
      class: "short",
      min: 1,
      max: LONGEST_SIDE,
      required: true,
      change: () => this.#resize(),
    }),
  );
  readonly #area = help("");
  readonly #drawing: HTMLElement;
  readonly #textOnly = help("This board is not a plain drawing of squares, so edit it in the text.");
  readonly #picture = html("div", { id: "picture" });
  readonly #sets = tools();
  readonly #pieces = html("div", { class: "pieces" });
  readonly #cards: PieceCard[] = [];
  #reading: Output<"readPacking"> | undefined;
  #solution: Solution | undefined;

  constructor(desk: Desk) {
    this.#desk = desk;
    this.#drawing = html(
      "div",
      { class: "stack" },
      tools(this.#pen.element, labelled("Rows", this.#size[0]), labelled("Columns", this.#size[1])),
      html("div", { class: "scroller" }, this.#board.cells.element),
      this.#area,
    );
    const adders = tools(
      button("Draw a piece", () => this.#addPiece()),
      menu("Add a set", SETS, (set) => this.#append(`pieces: ${set}`)),
    );
    const drawings = html(
      "div",
      { class: "stack" },
      card("The board", this.#drawing, this.#picture, this.#textOnly),
      card("The pieces", this.#sets, this.#pieces, adders, this.#switches.element),
    );
    this.element = html("div", { class: "editor" }, drawings, card("As text", this.#text.element));
    this.actions = [
      solveAction(desk, this),
      listAction(desk, this),
      countAction(desk, this),
      countAction(desk, this, true),
      hintAction(desk, this),
      watchAction(desk),
    ];
  }

  get source(): PackingSource {
    return { kind: "packing", text: this.#text.text };
  }

  set source({ text }: PackingSource) {
    this.#text.text = text;
    this.#reading = undefined;
    this.#refresh();
  }

  #changed(run?: string): void {
    this.#refresh();
    this.#desk.frame.edited(run);
  }

  #blocks(keyword: string): Block[] {
    return blocksOf(this.#text.text).filter((block) => block.keyword === keyword);
  }

  #rewrite(keyword: string, number: number, changes?: Partial<Block>, run?: string): void {
    this.#text.text = rewritten(this.#text.text, this.#blocks(keyword)[number], changes);
    this.#changed(run);
  }

  #append(block: string): void {
    this.#text.text = `${this.#text.text.trimEnd()}\n\n${block}\n`.trimStart();
    this.#changed();
  }

  #addPiece(): void {
    this.#append(`piece ${freeName(this.#blocks("piece").map(({ name }) => name))}:\n#`);
    this.#cards.at(-1)?.canvas.cells.focus([0, 0]);
  }

  /** New rows and columns are cells. */
  #resize(): void {
    if (!this.#size.every((input) => input.reportValidity())) return;
    const [height, width] = this.#size.map((input) => input.valueAsNumber);
    const rows = Array.from({ length: height }, (_, row) =>
      (this.#board.rows[row] ?? "").padEnd(width, "#").slice(0, width),
    );
    this.#rewrite("board", 0, { traits: "", rows });
  }

  #refresh(): void {
    this.#switches.refresh();
    this.#drawPieces();
    this.#drawBoard();
    this.#desk.read("readPacking", this.source, (outcome) => {
      this.#text.showFault(faultOf(outcome));
      this.#reading = outcome.status === "done" ? outcome.value : undefined;
      this.#drawPieces();
      this.#drawBoard();
    });
  }

  get #isFlat(): boolean {
    return (
      this.#blocks("grid").every(({ traits }) => traits === "square") && (this.#reading?.grid ?? "square") === "square"
    );
  }

  #drawPieces(): void {
    const pieces = this.#blocks("piece");
    const isFlat = this.#isFlat;
    for (const { element } of this.#cards.splice(pieces.length)) element.remove();
    for (const [number, block] of pieces.slice(0, MOST_CARDS).entries()) {
      if (!this.#cards[number]) {
        this.#cards[number] = new PieceCard((changes, run) => this.#rewrite("piece", number, changes, run));
        this.#pieces.append(this.#cards[number].element);
      }
      this.#cards[number].show(block, isFlat);
    }
    const sets = this.#blocks("pieces").slice(0, MOST_CARDS);
    this.#sets.replaceChildren(
      ...sets.map(({ traits }, number) => {
        const name = traits || "drawn together";
        return button(`${name} ✕`, () => this.#rewrite("pieces", number), {
          class: "chip",
          "aria-label": `Remove ${name}`,
        });
      }),
      ...(pieces.length > MOST_CARDS ? [help(`The text has ${pieces.length - MOST_CARDS} more pieces.`)] : []),
    );
  }

  #drawBoard(): void {
    const [board] = this.#blocks("board");
    const rows = board && this.#isFlat ? drawingOf(board) : undefined;
    this.#drawing.hidden = !rows;
    this.#textOnly.hidden = rows !== undefined;

    const covers = new Map<string, Cover>();
    for (const [number, { name, cells = [] }] of this.#solution?.parts.entries() ?? []) {
      for (const [place, cell] of cells.entries()) covers.set(`${cell}`, { name, number, isFirst: place === 0 });
    }
    const { grid = "", cells } = rows ? {} : (this.#reading ?? {});
    this.#picture.replaceChildren(...(cells ? drawLayers(grid, cells, covers, cellNamesOf(board)) : []));
    if (!rows) return;

    this.#board.draw(rows, 1, covers);
    this.#size[0].value = String(this.#board.cells.rows);
    this.#size[1].value = String(this.#board.cells.columns);
    const count = (mark: string) => rows.join("").split(mark).length - 1;
    const optional = count("+") ? `, and ${count("+")} that may stay empty` : "";
    this.#area.textContent = `${counted(count("#"), "cell")} to cover${optional}. Click or drag to draw and erase, or use the arrows and space.`;
  }

  show(solution: Solution): void {
    this.#solution = solution;
    this.#drawBoard();
  }

  clearResult(): void {
    if (!this.#solution) return;
    this.#solution = undefined;
    this.#drawBoard();
  }

  goToLine(line: number): void {
    this.#text.goToLine(line);
  }

  openFile(text: string): void {
    this.source = { kind: "packing", text };
    this.#desk.frame.edited();
  }

  toFile() {
    return { name: "packing.txt", text: this.#text.text };
  }
}
