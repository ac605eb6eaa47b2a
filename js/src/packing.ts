import { Call, checkText, checkWhole, counted, refuseOthers, type Settings, use } from "./call.js";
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
  /** The board drawn in letters. */
  toString(): string;
}

/** Lets `Puzzle.parse` hand a text to the constructor. */
class Source {
  constructor(
    readonly text: string,
    readonly pieces: Pieces | undefined,
  ) {}
}

/** Pieces to lay on a board. It never changes, and needs no freeing. */
export class Puzzle {
  readonly #open: () => Native;
  readonly #names: string[];
  readonly #sites: [cell: Cell, isBlocked: boolean][];

  constructor(pieces: Pieces, board: Board, { grid, copies, turn, flip, holes, block, ...others }: PuzzleRules = {}) {
    refuseOthers(others);
    checkWhole("holes", holes);
    const source = pieces instanceof Source ? pieces : undefined;
    if (source === undefined && (pieces === undefined || board === undefined)) {
      throw new TypeError("give both pieces and a board; for a file's text, use Puzzle.parse");
    }
    const drawn = source ? source.pieces : pieces;
    const changes = {
      ...{ grid, turn, flip, holes, block, copies: copies?.toString() },
      ...(typeof drawn === "object"
        ? { pieces: Object.entries(drawn).map(([name, cells]) => [name, solid(cells)]) }
        : { sets: drawn }),
      ...(typeof board === "object" ? { board: solid(board) } : { size: board }),
    };
    this.#open = () => new Native(source?.text, changes);
    [this.#names, this.#sites] = use(this.#open(), (puzzle) => puzzle.legend());
  }

  /** Reads a puzzle in the command's format. */
  static parse(text: string, { pieces, board, ...rules }: PuzzleChanges = {}): Puzzle {
    checkText("a puzzle's text", text);
    return new Puzzle(new Source(text, pieces) as never, board as Board, rules);
  }

  /** What its cells are, such as `"square"`, `"cube"` or `"hexagon"`. */
  get grid(): string {
    return use(this.#open(), (puzzle) => puzzle.grid());
  }

  /** The cells that pieces may lie on. */
  get board(): Cell[] {
    return this.#sites.filter(([, isBlocked]) => !isBlocked).map(([cell]) => [...cell]);
  }

  /** One packing, or `null` if it is proved that there is none. */
  solve(settings: Settings = {}): Packing | null {
    const layout = this.#ask(settings, (puzzle, call) => puzzle.solve(call));
    return layout === undefined ? null : this.#packing(layout);
  }

  count({ distinct = false, ...settings }: PackSettings = {}): bigint {
    return counted(this.#ask(settings, (puzzle, call) => puzzle.count(call, distinct)));
  }

  /** Shows each packing to `visit`, until that returns `false`. */
  forEach(visit: (packing: Packing) => unknown, { distinct = false, ...settings }: PackSettings = {}): void {
    this.#ask(settings, (puzzle, call) => {
      puzzle.forEach(call, distinct, {
        visit: (layout: Uint32Array) => call.guard(() => visit(this.#packing(layout))),
      });
    });
  }

  /** The puzzle as an exact cover. */
  problem(settings: Settings = {}): Problem<string | number, string> {
    const open = (limits: Settings) => this.#ask(limits, (puzzle, call) => puzzle.problem(call));
    return Problem.of(() => open({ memoryLimit: settings.memoryLimit }), open(settings));
  }

  #ask<T>(settings: Settings, job: (puzzle: Native, call: Call) => T): T {
    return new Call(settings).run((call) => use(this.#open(), (puzzle) => job(puzzle, call)));
  }

  /** A layout has each piece as its length, its number, and the numbers of the cells under it. */
  #packing(layout: Uint32Array): Packing {
    const pieces = [];
    for (let start = 1; start < layout.length; start += layout[start - 1] + 1) {
      const sites = layout.subarray(start + 1, start + layout[start - 1]);
      pieces.push({ name: this.#names[layout[start]], cells: Array.from(sites, (site) => [...this.#sites[site][0]]) });
    }
    return {
      pieces,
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
