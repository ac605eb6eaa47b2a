import { InputError, type Level, LimitError, Sudoku } from "pavane/core";
import { digitsOf, LONGEST_SIDE, lineOf, SAMURAI_SIDE, type SudokuSource } from "../source.js";
import type { Layout, Tools } from "./messages.js";

/** Seconds. Digits that clash are found before any search. */
const GLANCE = 0.05;

export function cluesOf({ text, rules }: SudokuSource): Sudoku {
  const sudoku = new Sudoku(digitsOf(text), rules);
  if (text.length === SAMURAI_SIDE ** 2 && !sudoku.rules.includes("shape: samurai")) {
    throw new InputError(`on this page a grid of ${SAMURAI_SIDE} rows needs the rule \`shape: samurai\``);
  }
  return sudoku;
}

function playedOf({ text, entries, rules }: SudokuSource): Sudoku {
  const entered = digitsOf(entries, text.length);
  return new Sudoku(
    digitsOf(text).map((clue, cell) => clue || entered[cell]),
    rules,
  );
}

function sourceOf(sudoku: Sudoku, rules = sudoku.rules): SudokuSource {
  if (sudoku.rows.length > LONGEST_SIDE) throw new InputError(`this page takes grids of up to ${LONGEST_SIDE} rows`);
  return { kind: "sudoku", text: lineOf(sudoku.rows.flat()), rules, entries: "" };
}

export const sudokuJobs = {
  /** The rules in their standard form, and what is wrong with the digits at a glance. */
  glance(source: SudokuSource): { layout: Layout; clash?: string; isSolved?: boolean } {
    const { regions, rules } = cluesOf({ ...source, text: ".".repeat(source.text.length) });
    const layout = { regions, rules };
    try {
      const played = playedOf(source);
      return { layout, isSolved: played.solve({ timeLimit: GLANCE })?.line === played.line };
    } catch (error) {
      if (error instanceof InputError) return { layout, clash: error.message };
      if (error instanceof LimitError) return { layout };
      throw error;
    }
  },

  /** Reads any layout. The editor has no place for pencil marks, or for symbols other than the usual. */
  readSudoku(text: string) {
    const sudoku = new Sudoku(text);
    const source = sourceOf(sudoku);
    const plain = cluesOf(source);
    return {
      source,
      hadSymbols: plain.line !== sudoku.line,
      hadMarks: plain.problem().options.length !== sudoku.problem().options.length,
    };
  },

  solveSudoku(source: SudokuSource, { settings }: Tools) {
    const solution = cluesOf(source).solve(settings);
    return solution && { digits: solution.rows.flat(), isUnique: solution.isUnique };
  },

  grade: (source: SudokuSource, { settings }: Tools) => cluesOf(source).grade(settings),

  hint(source: SudokuSource, { settings }: Tools) {
    const { text, steps, mistakes } = playedOf(source).hint({ ...settings, start: cluesOf(source), toDigit: true });
    return { text, steps, mistakes };
  },

  generate({ side, rules, level }: { side: number; rules: string; level?: Level }, { settings }: Tools) {
    return sourceOf(Sudoku.generate({ ...settings, side, rules, level }), rules);
  },
};
