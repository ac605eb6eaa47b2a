import { Call, checkText, checkWhole, counted, type Settings, use } from "./call.js";
import { InputError } from "./errors.js";
import { Grid } from "./native/pavane.js";
import { Problem } from "./problem.js";

export type Level = "easy" | "medium" | "hard" | "expert" | "extreme";

/** How hard a Sudoku is for a player who always takes the easiest step. */
export interface Grade {
  /** That of the hardest step, on Sudoku Explainer's scale. */
  rating: number;
  level: Level;
  /** That of the hardest step. A full grid has none. */
  technique: string | null;
  /** False if a step was beyond the techniques, so that the rating is a lower bound. */
  exact: boolean;
}

/** A cell. Rows and columns are numbered from 0. */
export interface Place {
  row: number;
  column: number;
}

export interface Candidate extends Place {
  digit: number;
}

/** One step. It fills a cell, or else removes candidates. */
export interface Deduction {
  technique: string;
  rating: number;
  placed: Candidate | null;
  removed: Candidate[];
  /** The cells to look at. */
  cells: Place[];
  /** Why, and what follows, in words. */
  text: string;
}

/** The easiest next step, or a mistake to mend first. */
export interface Hint {
  /** All of it in words. */
  text: string;
  /** Empty if there is a mistake, or if the grid is full. */
  steps: Deduction[];
  /** The cells whose digit or pencil marks are wrong. */
  mistakes: Place[];
  /** The grid after the steps. If it is 9x9, its pencil marks keep what they removed. */
  after: Sudoku;
}

export interface HintSettings extends Settings {
  /** The puzzle as it was set. With it a wrong digit is among the `mistakes`; without, it is an `InputError`. */
  start?: Sudoku;
  /** Go on until a step fills a cell. */
  toDigit?: boolean;
}

/** What kind of puzzle to make. */
export interface Recipe extends Settings {
  level?: Level;
  /** In place of a level: one rating such as `4.2`, or a range such as `"4-5"` or `"8+"`. */
  rating?: number | string;
  /** 9, unless the rules fix it. */
  side?: number;
  rules?: string;
  symmetry?: "none" | "half-turn" | "quarter-turn" | "mirror" | "flip" | "diagonal" | "antidiagonal" | "full";
  /** How many clues: a number, or the least and the most. */
  clues?: number | readonly [least: number, most: number];
  /** Leave no spare clue. */
  minimal?: boolean;
  /** Random regions in place of boxes. */
  jigsaw?: boolean;
  /** Random cages, of up to 5 cells or `largestCage`. */
  killer?: boolean;
  largestCage?: number;
}

type Digit = number | null | undefined;

/** What the native half needs to make the grid again. */
interface State {
  board: number[];
  rules: string;
}

/** Lets `Sudoku.#of` past the reading that the constructor does. */
class Restored {
  constructor(readonly state: State) {}
}

/** A puzzle or a solution, from 4x4 to 36x36. It never changes, and needs no freeing. */
export class Sudoku {
  readonly #state: State;
  #isUnique: boolean | undefined;

  /**
   * @param grid Text in any layout that the command reads, pencil marks too; or digits, in rows or in one list,
   *   with 0 or `null` for a blank. A Samurai has 21 rows of 21.
   * @param rules Lines such as `extra: anti-knight` or `thermo: r1c1 r1c2`, as at the top of a file.
   */
  constructor(grid: string | readonly string[] | ArrayLike<Digit> | readonly ArrayLike<Digit>[], rules = "") {
    checkText("the rules", rules);
    if (grid instanceof Restored) {
      this.#state = grid.state;
    } else if (typeof grid === "string" || typeof grid[0] === "string") {
      this.#state = Grid.parse(Array.isArray(grid) ? grid.join("\n") : (grid as string), rules);
    } else {
      const given = { board: digits(Array.from<unknown>(grid)), rules };
      this.#state = use(new Grid(given), (native) => native.state());
    }
  }

  static #of(state: State): Sudoku {
    return new Sudoku(new Restored(state) as never);
  }

  /** A new puzzle with one solution. It differs from call to call unless `seed` is given. */
  static generate(recipe: Recipe = {}): Sudoku {
    const { level, rating, side, rules, symmetry, clues, minimal, jigsaw, killer, largestCage, ...settings } = recipe;
    const call = new Call({ ...settings, seed: settings.seed ?? Math.floor(Math.random() * 2 ** 53) });
    const request = {
      ...{ level, side, symmetry, largestCage, rules: rules ?? "", rating: rating?.toString() },
      ...{ minimal: minimal ?? false, jigsaw: jigsaw ?? false, killer: killer ?? false },
      clues: typeof clues === "number" ? [clues, clues] : clues,
    };
    return Sudoku.#of(call.run(() => Grid.generate(call, request)));
  }

  /** The digits, from 1, with 0 for an empty cell and between the squares of a Samurai. */
  get rows(): number[][] {
    return inRows(this.#state.board);
  }

  /** For each cell a number for its box or region, with `null` between the squares of a Samurai. */
  get regions(): (number | null)[][] {
    return inRows(use(this.#open(), (grid) => grid.layout())[0]);
  }

  /** A killer's cages. */
  get cages(): { sum: number; cells: Place[] }[] {
    const cages: [number, Place[]][] = use(this.#open(), (grid) => grid.layout())[1];
    return cages.map(([sum, cells]) => ({ sum, cells }));
  }

  /** The rules as text, empty for a classic grid. With `toString()` after them they make a file. */
  get rules(): string {
    return this.#state.rules;
  }

  /** The grid on one line. */
  get line(): string {
    return use(this.#open(), (grid) => grid.text(true));
  }

  /** For a solution, whether its puzzle has no other. */
  get isUnique(): boolean | undefined {
    return this.#isUnique;
  }

  /** A solution, which knows whether it `isUnique`, or `null`. Clues that clash are an `InputError`. */
  solve(settings: Settings = {}): Sudoku | null {
    const found = this.#ask(settings, (grid, call) => grid.solve(call));
    if (found === null) {
      return null;
    }
    const solution = Sudoku.#of(found[0]);
    solution.#isUnique = found[1];
    return solution;
  }

  /** The number of solutions, up to `limit`. */
  count({ limit, ...settings }: Settings & { limit?: number } = {}): bigint {
    checkWhole("limit", limit, 0, Number.MAX_SAFE_INTEGER);
    return counted(this.#ask(settings, (grid, call) => grid.count(call, limit)));
  }

  /** The puzzle must have exactly one solution. */
  grade(settings: Settings = {}): Grade {
    return this.#ask(settings, (grid, call) => grid.grade(call));
  }

  /** The easiest next step. Pencil marks are taken as the candidates that are left. */
  hint({ start, toDigit = false, ...settings }: HintSettings = {}): Hint {
    const hint = this.#ask(settings, (grid, call) => grid.hint(call, start ? start.#open() : undefined, toDigit));
    return { ...hint, after: Sudoku.#of(hint.after) };
  }

  /** The puzzle as an exact cover. */
  problem(settings: Settings = {}): Problem<string | number, string> {
    const open = (limits: Settings) => this.#ask(limits, (grid, call) => grid.problem(call));
    return Problem.of(() => open({ memoryLimit: settings.memoryLimit }), open(settings));
  }

  toString(): string {
    return use(this.#open(), (grid) => grid.text(false));
  }

  #open(): Grid {
    return new Grid(this.#state);
  }

  #ask<T>(settings: Settings, job: (grid: Grid, call: Call) => T): T {
    return new Call(settings).run((call) => use(this.#open(), (grid) => job(grid, call)));
  }
}

function inRows<Cell>(board: Cell[]): Cell[][] {
  const side = Math.sqrt(board.length);
  return Array.from({ length: side }, (_, row) => board.slice(row * side, (row + 1) * side));
}

function digits(grid: unknown[]): number[] {
  const isRow = (row: unknown): row is ArrayLike<unknown> => typeof row === "object" && row !== null;
  if (grid.some(isRow) && !grid.every((row) => isRow(row) && row.length === grid.length)) {
    throw new InputError(`a grid of ${grid.length} rows must have ${grid.length} cells in each`);
  }
  return grid
    .flatMap((row) => (isRow(row) ? Array.from(row) : row))
    .map((cell) => {
      const digit = (cell ?? 0) as number;
      if (!(Number.isInteger(digit) && digit >= 0 && digit <= 255)) {
        throw new InputError(`a cell holds a whole number up to the grid's side, or 0 or null, not ${String(cell)}`);
      }
      return digit;
    });
}
