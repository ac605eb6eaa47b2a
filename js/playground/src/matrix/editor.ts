// A matrix as a grid and as text. The text is the problem, and a change in the grid rewrites it.

import { type Action, type Desk, type Editor, faultOf } from "../desk.js";
import {
  countAction,
  type Display,
  hintAction,
  listAction,
  NO_SOLUTION,
  solveAction,
  watchAction,
} from "../questions.js";
import { html } from "../shared.js";
import { FORMATS, type MatrixSource } from "../source.js";
import { button, card, help, labelled, select, tools } from "../widgets/controls.js";
import { TextEditor } from "../widgets/text-editor.js";
import { counted, freeName, sentence } from "../words.js";
import type { Solution } from "../worker/messages.js";
import { MatrixGrid } from "./grid.js";
import { Inspector } from "./inspector.js";
import { type Matrix, plainItem, writeText } from "./model.js";

const MOST_PARTS_SHOWN = 500;
const FORMAT_NAMES = { "": "as it looks", ...Object.fromEntries(FORMATS.map((format) => [format, format])) };

export class MatrixEditor implements Editor<MatrixSource>, Display {
  readonly partNoun = "option";
  readonly element: HTMLElement;
  readonly actions: Action[];
  readonly #desk: Desk;
  readonly #text = new TextEditor("matrix-text", "The problem as text", () => this.#textEdited());
  readonly #format = select("Format", FORMAT_NAMES, () => this.#textEdited());
  readonly #grid = new MatrixGrid(
    () => this.#gridEdited(true),
    () => this.#inspect(),
  );
  readonly #inspector = new Inspector((isReshaped) => {
    this.#gridEdited(isReshaped);
    if (isReshaped) this.#grid.cells.focus(this.#grid.cells.cursor);
  });
  readonly #editing: HTMLElement;
  readonly #summary = html("p", { id: "summary", class: "help" });
  readonly #warnings = html("div");
  readonly #parts = html("ul", { id: "parts", "aria-label": "The options of the solution" });
  #matrix: Matrix | undefined;
  #chosen: Set<number | undefined> | undefined;
  #readAs: string | undefined;

  constructor(desk: Desk) {
    this.#desk = desk;
    this.#editing = html(
      "div",
      { class: "stack", hidden: true },
      html("div", { class: "scroller" }, this.#grid.cells.element),
      tools(
        button("Add option", () => this.#addOption()),
        button("Add item", () => this.#addItem()),
      ),
      this.#inspector.element,
      help("Rows are options and columns are items. Click a cell, or move with the arrows and type 0, 1 or space."),
    );
    this.element = html(
      "div",
      { class: "editor" },
      card("The matrix", this.#summary, this.#editing, this.#parts),
      card(
        "As text",
        tools(labelled("Read it", this.#format)),
        this.#text.element,
        this.#warnings,
        help(
          "Paste Knuth's dlx format, rows of 0 and 1, or lines such as “A: x y z”. A change in the grid rewrites this text.",
        ),
      ),
    );
    this.actions = [
      solveAction(desk, this),
      listAction(desk, this),
      countAction(desk, this),
      hintAction(desk, this),
      { label: "Cheapest", title: "The solution of least cost", run: () => this.#findCheapest(false) },
      { label: "Cover", title: "The cheapest cover, with overlaps allowed", run: () => this.#findCheapest(true) },
      watchAction(desk),
      watchAction(desk, true),
    ];
  }

  get source(): MatrixSource {
    return { kind: "matrix", text: this.#text.text, format: this.#format.value };
  }

  set source({ text, format }: MatrixSource) {
    this.#text.text = text;
    this.#format.value = format;
    this.#read(true);
  }

  #textEdited(): void {
    this.#read(true);
    this.#desk.frame.edited("text");
  }

  /** With `drawsGrid` the grid follows the text, and cannot be changed until it does. */
  #read(drawsGrid: boolean): void {
    if (drawsGrid) this.#editing.inert = true;
    this.#desk.read("readMatrix", this.source, (outcome) => {
      this.#text.showFault(faultOf(outcome));
      const reading = outcome.status === "done" ? outcome.value : undefined;
      const warnings = reading?.warnings ?? [];
      this.#warnings.replaceChildren(...warnings.map((text) => html("p", { class: "notice" }, sentence(text))));
      this.#readAs = reading?.format;
      if (!reading) {
        this.#summary.textContent = drawsGrid ? "The grid waits until the text can be read." : "";
        return;
      }
      const size = `${counted(reading.options, "option")} and ${counted(reading.items, "item")}, read as ${reading.format}.`;
      this.#summary.textContent = reading.matrix || !drawsGrid ? size : `${size} That is too large for a grid.`;
      if (!drawsGrid) return;
      this.#matrix = reading.matrix;
      this.#editing.hidden = !reading.matrix;
      this.#editing.inert = false;
      this.#draw();
      this.#inspect();
    });
  }

  #gridEdited(inspects: boolean): void {
    if (!this.#matrix) return;
    const { text, format } = writeText(this.#matrix);
    this.#text.text = text;
    this.#format.value = format;
    this.#read(false);
    this.#desk.frame.edited(inspects ? undefined : "field");
    this.#draw();
    if (inspects) this.#inspect();
  }

  #draw(): void {
    if (this.#matrix) this.#grid.draw(this.#matrix, this.#chosen);
  }

  #inspect(): void {
    if (this.#matrix) this.#inspector.show(this.#matrix, this.#grid.cells.cursor);
  }

  #addOption(): void {
    const options = this.#matrix?.options ?? [];
    const names = options.map(({ name }) => name);
    options.push({
      name: names.some(Boolean) ? freeName(names) : undefined,
      ones: new Map(),
      cost: options[0]?.cost && "1",
    });
    this.#gridEdited(true);
    this.#grid.cells.focus([options.length - 1, 0]);
  }

  #addItem(): void {
    const items = this.#matrix?.items ?? [];
    items.push(plainItem(freeName(items.map(({ name }) => name))));
    this.#gridEdited(true);
    this.#grid.cells.focus([0, items.length - 1]);
  }

  async #findCheapest(isCover: boolean): Promise<void> {
    const { status } = this.#desk;
    const best = await this.#desk.run("Searching", "cheapest", { source: this.source, isCover });
    if (!best) return;
    const noun = isCover ? "cover" : "solution";
    if (best.solution) this.show(best.solution);
    if (best.status === "none") status.say("none", isCover ? "There is no cover, even with overlaps." : NO_SOLUTION);
    else if (best.status === "optimal") status.say("good", `This ${noun} costs ${best.cost}, and none is cheaper.`);
    else if (!best.solution) status.say("stopped", `Stopped by a limit. Whether there is a ${noun} is not known.`);
    else {
      const gap = `There may be a cheaper one, but none below ${best.bound}.`;
      status.say("stopped", `Stopped by a limit. The best ${noun} so far costs ${best.cost}. ${gap}`);
    }
  }

  show({ parts }: Solution): void {
    this.#chosen = new Set(parts.map(({ option }) => option));
    this.#draw();
    const shown = parts.slice(0, MOST_PARTS_SHOWN);
    const lines = shown.map(({ name, detail }) => html("li", {}, html("strong", {}, name), ` ${detail}`));
    if (parts.length > shown.length) lines.push(html("li", {}, `and ${parts.length - shown.length} more`));
    this.#parts.replaceChildren(...lines);
  }

  clearResult(): void {
    if (!this.#chosen) return;
    this.#chosen = undefined;
    this.#parts.replaceChildren();
    this.#draw();
  }

  goToLine(line: number): void {
    this.#text.goToLine(line);
  }

  openFile(text: string): void {
    this.source = { kind: "matrix", text, format: "" };
    this.#desk.frame.edited();
  }

  toFile() {
    return { name: `problem.${this.#readAs ?? "txt"}`, text: this.#text.text };
  }
}
