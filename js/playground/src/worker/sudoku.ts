import { InputError, type Level, LimitError, Sudoku } from "pavane/core";
import { digitsOf, LONGEST_SIDE, lineOf, type SudokuSource } from "../source.js";
import type { Tools } from "./messages.js";

/** Seconds. Digits that clash are found before any search. */
const GLANCE = 0.05;

export const cluesOf = ({ text, rules }: SudokuSource) => new Sudoku(digitsOf(text), rules);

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
  /** A picture of the rules, and what is wrong with the digits at a glance. */
  drawSudoku(source: SudokuSource): { picture: string; clash?: string; isSolved?: boolean } {
    const picture = new Sudoku(digitsOf("", source.text.length), source.rules).svg();
    try {
      const played = playedOf(source);
      return { picture, isSolved: played.solve({ timeLimit: GLANCE })?.line === played.line };
    } catch (error) {
      if (error instanceof InputError) return { picture, clash: error.message };
      if (error instanceof LimitError) return { picture };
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
    const { text, steps, mistakes, svg } = playedOf(source).hint({ ...settings, start: cluesOf(source), toDigit: true });
    return { text, steps, mistakes, picture: svg };
  },

  generate({ side, rules, level }: { side: number; rules: string; level?: Level }, { settings }: Tools) {
    return sourceOf(Sudoku.generate({ ...settings, side, rules, level }), rules);
  },
};
