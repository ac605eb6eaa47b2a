// A Sudoku: its clues, a player's digits, and its rules as text.

import type { Level } from "pavane/core";
import { type Action, type Desk, type Editor, faultOf } from "../desk.js";
import { html } from "../shared.js";
import { digitsOf, lineOf, SAMURAI_SIDE, type SudokuSource } from "../source.js";
import { button, Choice, card, help, select, tools } from "../widgets/controls.js";
import { lineSwitches } from "../widgets/switches.js";
import { TextEditor } from "../widgets/text-editor.js";
import { sentence } from "../words.js";
import { Board, type Shown } from "./board.js";
import { type Overlay, sudokuActions } from "./questions.js";

const EXTRAS = ["diagonals", "windows", "anti-knight", "anti-king", "non-consecutive"];
const SIZES = {
  "": "Empty grid…",
  4: "4×4",
  6: "6×6",
  8: "8×8",
  9: "9×9",
  12: "12×12",
  16: "16×16",
  [SAMURAI_SIDE]: "Samurai",
};
const LEVELS = { "": "any level", easy: "easy", medium: "medium", hard: "hard", expert: "expert", extreme: "extreme" };
const RULES_HELP =
  "A rule a line, with r1c2 for row 1, column 2. Besides cage: there are thermo:, arrow:, whisper:, renban:, " +
  "white-dot:, black-dot:, odd: and even:, and regions: above a map of letters for a jigsaw.";

export class SudokuEditor implements Editor<SudokuSource> {
  readonly element: HTMLElement;
  readonly actions: Action[];
  readonly #desk: Desk;
  readonly #board = new Board((cell, digit) => this.#enter(cell, digit));
  readonly #mode = new Choice("What typing does", { clues: "Set clues", entries: "Play" });
  readonly #rules = new TextEditor("rules-text", "The rules", () => this.#changed("rules"), "cage: 12 r1c1 r1c2");
  readonly #switches = lineSwitches(
    this.#rules,
    Object.fromEntries(EXTRAS.map((name) => [name, `extra: ${name}`])),
    () => this.#changed(),
  );
  readonly #pasted = new TextEditor("sudoku-text", "A puzzle as text", undefined, "4.....8.5.3.......");
  readonly #glance = html("p", { id: "glance", "aria-live": "polite" });
  readonly #reasons = html("div", { id: "reasons" });
  #clues: number[] = [];
  #entries: number[] = [];
  #clashing: number[] = [];
  #overlay: Overlay = {};

  constructor(desk: Desk) {
    this.#desk = desk;
    this.actions = sudokuActions(desk, this);
    const size = select("Empty grid", SIZES, (side) => {
      size.value = "";
      if (side) this.#startEmpty(Number(side));
    });
    const level = select("Level", LEVELS);
    const grid = card(
      "The grid",
      tools(this.#mode.element, size),
      html("div", { class: "scroller" }, this.#board.element),
      this.#glance,
      this.#board.keypad,
      help("Type digits and move with the arrows. Space leaves a blank, and pasting loads a whole puzzle."),
      this.#reasons,
    );
    const side = html(
      "div",
      { class: "stack" },
      card("Rules", this.#switches.element, this.#rules.element, help(RULES_HELP)),
      card(
        "Another puzzle",
        tools(
          button("Generate", () => this.#generate(level.value as Level | "")),
          level,
          help("of this size, under these rules"),
        ),
        this.#pasted.element,
        tools(
          button("Load this text", () => this.openFile(this.#pasted.text)),
          help("in any layout, with any rules above it"),
        ),
      ),
    );
    this.element = html("div", { class: "editor" }, grid, side);
    document.addEventListener("paste", (event) => {
      if (!this.#board.element.contains(document.activeElement)) return;
      event.preventDefault();
      this.openFile(event.clipboardData?.getData("text") ?? "");
    });
  }

  get source(): SudokuSource {
    const entries = lineOf(this.#entries).replace(/\.+$/, "");
    return { kind: "sudoku", text: lineOf(this.#clues), rules: this.#rules.text, entries };
  }

  set source({ text, rules, entries }: SudokuSource) {
    this.#clues = digitsOf(text);
    this.#entries = digitsOf(entries, text.length);
    this.#rules.text = rules;
    this.#clashing = [];
    this.#refresh();
  }

  get #side(): number {
    return Math.sqrt(this.#clues.length);
  }

  #replace(source: SudokuSource): void {
    this.source = source;
    this.#desk.frame.edited();
  }

  #changed(run?: string): void {
    this.#refresh();
    this.#desk.frame.edited(run);
  }

  #refresh(): void {
    this.#switches.refresh();
    this.#draw();
    this.#desk.read("glance", this.source, (outcome) => {
      this.#rules.showFault(faultOf(outcome));
      const { layout, clash = "", isSolved = false } = outcome.status === "done" ? outcome.value : {};
      this.#board.showRules(layout);
      this.#glance.textContent = isSolved ? "Solved: every rule holds." : sentence(clash);
      this.#glance.className = isSolved ? "solved" : "fault";
      const cells = [...clash.matchAll(/r(\d+)c(\d+)/g)];
      this.#clashing = cells.map(([, row, column]) => (Number(row) - 1) * this.#side + Number(column) - 1);
      this.#draw();
    });
  }

  #draw(): void {
    const { answer, marks } = this.#overlay;
    const shown = this.#clues.map((clue, cell): Shown => {
      const mark = this.#clashing.includes(cell) ? "wrong" : marks?.get(cell);
      const entry = this.#entries[cell];
      if (clue) return { digit: clue, role: "clue", mark };
      return answer && answer[cell] !== entry
        ? { digit: answer[cell], role: "answer", mark }
        : { digit: entry, role: "entry", mark };
    });
    this.#board.draw(shown);
  }

  #enter(cell: number, digit: number): boolean {
    const setsClues = this.#mode.value === "clues";
    if (setsClues) {
      this.#clues[cell] = digit;
      this.#entries[cell] = 0;
      this.#changed();
    } else if (!this.#clues[cell]) this.play(cell, digit);
    return setsClues;
  }

  play(cell: number, digit: number): void {
    this.#entries[cell] = digit;
    this.#mode.value = "entries";
    this.#changed();
  }

  #startEmpty(side: number): void {
    const rules = side === SAMURAI_SIDE ? "shape: samurai\n" : "";
    this.#mode.value = "clues";
    this.#replace({ kind: "sudoku", text: ".".repeat(side * side), rules, entries: "" });
    this.#board.cells.focus([0, 0]);
  }

  async #generate(level: Level | ""): Promise<void> {
    const side = this.#side === SAMURAI_SIDE ? 9 : this.#side;
    const source = await this.#desk.run("Generating", "generate", {
      side,
      rules: this.#rules.text,
      level: level || undefined,
    });
    if (!source) return;
    this.#mode.value = "entries";
    this.#replace(source);
    this.#desk.status.say("good", "Here is a new puzzle with exactly one solution.");
  }

  async openFile(text: string): Promise<void> {
    this.#pasted.text = text;
    this.#pasted.showFault(undefined);
    const read = await this.#desk.run("Reading", "readSudoku", text, {
      onFault: (fault) => this.#pasted.showFault(fault),
    });
    if (!read) return;
    this.#replace(read.source);
    const change = read.hadMarks ? ", without its pencil marks" : read.hadSymbols ? ", in the usual symbols" : "";
    this.#desk.status.say(change ? "stopped" : "good", `Loaded the puzzle${change}.`);
  }

  show(overlay: Overlay): void {
    this.#overlay = overlay;
    this.#reasons.replaceChildren(...(overlay.reasons ?? []));
    this.#draw();
  }

  clearResult(): void {
    this.show({});
  }

  goToLine(line: number): void {
    this.#rules.goToLine(line);
  }

  toFile() {
    const { text, rules } = this.source;
    const rows = text.replace(new RegExp(`.{${this.#side}}`, "g"), "$&\n");
    return { name: "sudoku.txt", text: `${rules.trim()}\n${rows}`.trimStart() };
  }
}
