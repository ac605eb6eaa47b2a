// What can be asked of a Sudoku.

import type { Place } from "pavane/core";
import type { Action, Desk } from "../desk.js";
import { countAction, NO_SOLUTION, watchAction } from "../questions.js";
import { html } from "../shared.js";
import { digitsOf, type SudokuSource, symbolOf } from "../source.js";
import { button } from "../widgets/controls.js";
import { counted, sentence } from "../words.js";
import type { Shown } from "./board.js";

/** What is shown on the grid beside its digits. */
export interface Overlay {
  answer?: number[];
  marks?: Map<number, Shown["mark"]>;
  reasons?: Node[];
}

interface Player {
  readonly source: SudokuSource;
  show(overlay: Overlay): void;
  play(cell: number, digit: number): void;
}

async function solve(desk: Desk, player: Player): Promise<void> {
  const found = await desk.run("Solving", "solveSudoku", player.source);
  if (found === null) desk.status.say("none", NO_SOLUTION);
  if (!found) return;
  const entries = digitsOf(player.source.entries);
  const differing = [...entries.keys()].filter((cell) => entries[cell] && entries[cell] !== found.digits[cell]);
  const wrong = found.isUnique ? differing : [];
  player.show({ answer: found.digits, marks: new Map(wrong.map((cell) => [cell, "wrong"])) });
  const mended = wrong.length ? ` It differs from your digits in ${counted(wrong.length, "cell")}.` : "";
  desk.status.say("good", found.isUnique ? `This is the only solution.${mended}` : "This is one solution of several.");
}

async function hint(desk: Desk, player: Player): Promise<void> {
  const found = await desk.run("Looking for a hint", "hint", player.source);
  if (!found) return;
  const { steps, mistakes, text } = found;
  const side = Math.sqrt(player.source.text.length);
  const cellOf = ({ row, column }: Place) => row * side + column;
  const marked = (places: Place[], mark: Shown["mark"]) => places.map((place) => [cellOf(place), mark] as const);
  const last = steps.at(-1);
  if (!last?.placed) {
    player.show({ marks: new Map(marked(mistakes, "wrong")) });
    desk.status.say(mistakes.length ? "error" : "plain", sentence(text));
    return;
  }
  const { placed } = last;
  const lines = steps.map(({ technique, text }) => html("li", {}, html("strong", {}, `${technique}:`), ` ${text}`));
  const reasons = steps.length > 1 ? [html("ol", {}, ...lines)] : [];
  player.show({ marks: new Map([...marked(last.cells, "look"), ...marked([placed], "target")]), reasons });
  const lead =
    steps.length > 1 ? ` This follows from ${counted(steps.length - 1, "step")}, listed under the grid.` : "";
  const fill = button(`Write in ${symbolOf(placed.digit)}`, () => player.play(cellOf(placed), placed.digit));
  desk.status.say("good", sentence(`${last.technique}: ${last.text}`) + lead, fill);
}

async function grade(desk: Desk, player: Player): Promise<void> {
  const found = await desk.run("Grading", "grade", player.source);
  if (!found) return;
  const rating = `${found.exact ? "" : "at least "}${found.rating.toFixed(1)} on Sudoku Explainer's scale`;
  const hardest = found.technique ? ` Its hardest step: ${found.technique}.` : "";
  desk.status.say("good", `This puzzle is ${found.level}: ${rating}.${hardest}`);
}

export function sudokuActions(desk: Desk, player: Player): Action[] {
  return [
    { label: "Solve", title: "Solve from the clues (Ctrl+Enter)", run: () => solve(desk, player) },
    { label: "Hint", title: "The easiest next step, or a mistake to mend", run: () => hint(desk, player) },
    countAction(desk, player),
    { label: "Grade", title: "How hard it is for a player", run: () => grade(desk, player) },
    watchAction(desk),
  ];
}
