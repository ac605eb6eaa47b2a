import { type Cell, type Packing, Puzzle, type Settings } from "pavane/core";
import type { PackingSource } from "../source.js";
import type { Solution } from "./messages.js";

/** A picture of more takes too long to draw. */
const MOST_CELLS = 5000;

export const puzzleOf = ({ text }: PackingSource) => Puzzle.parse(text);

/** As the packing format writes it: `r2c3`, or `l1r2c3` in a solid. */
const cellName = (cell: Cell) => cell.map((place, axis) => `${"lrc".at(axis - cell.length)}${place + 1}`).join("");

function solutionOf(packing: Packing): Solution {
  const parts = packing.pieces.map(({ name, cells }) => ({ name, cells, detail: cells.map(cellName).join(" ") }));
  return { parts };
}

export function openPacking(source: PackingSource) {
  const puzzle = puzzleOf(source);
  return {
    solve(settings: Settings): Solution | null {
      const packing = puzzle.solve(settings);
      return packing && solutionOf(packing);
    },
    forEach(visit: (solution: Solution) => boolean, settings: Settings): void {
      puzzle.forEach((packing) => visit(solutionOf(packing)), settings);
    },
  };
}

export const packingJobs = {
  readPacking(source: PackingSource) {
    const { grid, board } = puzzleOf(source);
    return { grid, cells: board.length > MOST_CELLS ? undefined : board };
  },
};
