// A problem as the user gave it. The editors, the address, the undo list and the worker all pass this round.

export interface MatrixSource {
  kind: "matrix";
  text: string;
  /** One of `FORMATS`, or empty where the content decides. */
  format: string;
}

export interface SudokuSource {
  kind: "sudoku";
  /** The clues: a base-36 digit or `.` for each cell. */
  text: string;
  rules: string;
  /** The player's digits, written as the clues are. It may stop short. */
  entries: string;
}

export interface PackingSource {
  kind: "packing";
  text: string;
}

export type Source = MatrixSource | SudokuSource | PackingSource;

export const FORMATS = ["dlx", "matrix", "sets", "lines"];

const RADIX = 36;
export const LONGEST_SIDE = RADIX - 1;
export const SAMURAI_SIDE = 21;

export const symbolOf = (digit: number) => (digit ? digit.toString(RADIX).toUpperCase() : ".");
export const digitOf = (symbol: string) => Number.parseInt(symbol, RADIX) || 0;
export const lineOf = (digits: number[]) => digits.map(symbolOf).join("");
export const digitsOf = (line: string, length = line.length) => [...line.padEnd(length, ".")].map(digitOf);
