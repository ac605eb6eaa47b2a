import { Call, checkText, checkWhole, readComplete, type Settings, use } from "./call.js";
import { InputError } from "./errors.js";
import { Puzzle as Native } from "./native/pavane.js";
import { Problem } from "./problem.js";

/** `[row, column]` or `[layer, row, column]`. */
export type Cell = readonly number[];

/** Built-in sets such as `"pentominoes"`; or the cells of each piece, by name or in a list. */
export type Pieces = string | Readonly<Record<string, readonly Cell[]>> | readonly (readonly Cell[])[];

/** A size such as `"6x10"`, `"3x4x5"` or `"pyramid 5"`; or its cells. */
export type Board = string | readonly Cell[];

export interface PuzzleRules {
  /** What cells are, such as `"hexagon"` or `"sphere"`, where the pieces and the board do not say. */
  grid?: string;
  /** How many of each piece: a number, `"0-2"`, `"1+"` or `"any"`. */
  copies?: number | string;
  /** Whether pieces may be rotated. */
  turn?: boolean;
  /** Whether they may be mirrored. By default flat pieces may, and solid ones may not. */
  flip?: boolean;
  /** The most cells that may stay empty. */
  holes?: number;
  /** Cells to leave empty, by name or as `r2c3`, counted from 1. */
  block?: string;
}

export interface PuzzleChanges extends PuzzleRules {
  /** Which of the text's puzzles, from 0. */
  number?: number;
  pieces?: Pieces;
  board?: Board;
}

export interface PackSettings extends Settings {
  /** Take packings as one where they differ only by a rotation or reflection of the board. */
  distinct?: boolean;
}

/** A way to lay the pieces. */
export interface Packing {
  /** Each piece that is used, with the board's cells under it. */
  pieces: { name: string; cells: Cell[] }[];
  svg(): string;
  /** The board drawn in letters. */
  toString(): string;
}

/** Lets `Puzzle.parse` hand a text to the constructor. */
class Source {
  constructor(
    readonly text: string,
    readonly number: number,
    readonly pieces: Pieces | undefined,
  ) {}
}

/** Pieces to lay on a board. It never changes, and needs no freeing. */
export class Puzzle {
  readonly #open: () => Native;
  readonly #legend: { names: string[]; cells: Cell[] };

  constructor(pieces: Pieces, board: Board, { copies, ...rules }: PuzzleRules = {}) {
    const source = pieces instanceof Source ? pieces : undefined;
    if (source === undefined && (pieces === undefined || board === undefined)) {
      throw new TypeError("give both pieces and a board; for a file's text, use Puzzle.parse");
    }
    const drawn = source ? source.pieces : pieces;
    const changes = JSON.stringify({
      ...rules,
      copies: copies?.toString(),
      pieces: typeof drawn === "object" ? Object.entries(drawn).map(([name, cells]) => [name, solid(cells)]) : drawn,
      board: typeof board === "object" ? solid(board) : board,
    });
    this.#open = () => new Native(source?.text, source?.number ?? 0, changes);
    this.#legend = JSON.parse(use(this.#open(), (puzzle) => puzzle.legend()));
  }

  /** Reads a puzzle in the command's format, or BurrTools' XML, whose packings may not come apart. */
  static parse(text: string, { number = 0, pieces, board, ...rules }: PuzzleChanges = {}): Puzzle {
    checkText("a puzzle's text", text);
    checkWhole("number", number);
    return new Puzzle(new Source(text, number, pieces) as never, board as Board, rules);
  }

  /** One packing, or `null` if it is proved that there is none. */
  solve(settings: Settings = {}): Packing | null {
    const layout = this.#ask(settings, (puzzle, call) => puzzle.solve(call));
    return layout === undefined ? null : this.#packing(layout);
  }

  count({ distinct = false, ...settings }: PackSettings = {}): bigint {
    return this.#ask(settings, (puzzle, call) => readComplete(puzzle.count(call, distinct))).count as bigint;
  }

  /** Shows each packing to `visit`, until that returns `false`. */
  forEach(visit: (packing: Packing) => unknown, { distinct = false, ...settings }: PackSettings = {}): void {
    this.#ask(settings, (puzzle, call) => {
      puzzle.forEach(call, distinct, { visit: (layout: Uint32Array) => call.guard(() => visit(this.#packing(layout))) });
    });
  }

  /** The puzzle as an exact cover. */
  problem(settings: Settings = {}): Problem<string | number, string> {
    const open = (limits: Settings) => this.#ask(limits, (puzzle, call) => puzzle.problem(call));
    return Problem.of(() => open({ memoryLimit: settings.memoryLimit }), open(settings));
  }

  /** A picture of the empty board and the pieces. */
  svg(): string {
    return use(this.#open(), (puzzle) => puzzle.svg());
  }

  #ask<T>(settings: Settings, job: (puzzle: Native, call: Call) => T): T {
    return new Call(settings).run((call) => use(this.#open(), (puzzle) => job(puzzle, call)));
  }

  /** A layout has each piece as its length, its number, and the numbers of the cells under it. */
  #packing(layout: Uint32Array): Packing {
    const { names, cells } = this.#legend;
    const pieces = [];
    for (let start = 1; start < layout.length; start += layout[start - 1] + 1) {
      const sites = layout.subarray(start + 1, start + layout[start - 1]);
      pieces.push({ name: names[layout[start]], cells: Array.from(sites, (site) => [...cells[site]]) });
    }
    return {
      pieces,
      svg: () => use(this.#open(), (puzzle) => puzzle.svg(layout)),
      toString: () => use(this.#open(), (puzzle) => puzzle.text(layout)).replace(/\n$/, ""),
    };
  }
}

function solid(cells: readonly Cell[]): Cell[] {
  return Array.from(cells, (cell) => {
    if (!(Array.isArray(cell) && [2, 3].includes(cell.length) && cell.every(Number.isInteger))) {
      throw new InputError(`a cell is two or three whole numbers, not ${JSON.stringify(cell)}`);
    }
    return cell.length === 2 ? [0, ...cell] : cell;
  });
}
