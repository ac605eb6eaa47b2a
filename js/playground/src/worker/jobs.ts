// Everything that the page can ask of the package.

import type { MatrixSource, PackingSource, Source } from "../source.js";
import { matrixJobs, openMatrix, problemOf } from "./matrix.js";
import type { Tools } from "./messages.js";
import { openPacking, packingJobs, puzzleOf } from "./packing.js";
import { cluesOf, sudokuJobs } from "./sudoku.js";

const TRACE_STEPS = 5000;

type Listable = MatrixSource | PackingSource;
const open = (source: Listable) => (source.kind === "matrix" ? openMatrix(source) : openPacking(source));

export const jobs = {
  ...matrixJobs,
  ...packingJobs,
  ...sudokuJobs,

  solve: (source: Listable, { settings }: Tools) => open(source).solve(settings),

  /** Says whether those that were found are all. */
  list({ source, most }: { source: Listable; most: number }, { settings, found }: Tools): boolean {
    let count = 0;
    open(source).forEach((solution) => {
      if (++count <= most) found(solution);
      return count <= most;
    }, settings);
    return count <= most;
  },

  count({ source, distinct }: { source: Source; distinct: boolean }, { settings }: Tools): bigint {
    if (source.kind === "packing") return puzzleOf(source).count({ ...settings, distinct });
    return (source.kind === "matrix" ? problemOf(source) : cluesOf(source)).count(settings);
  },

  trace({ source, isCover }: { source: Source; isCover: boolean }, { settings }: Tools): unknown {
    const problem =
      source.kind === "matrix"
        ? problemOf(source)
        : (source.kind === "sudoku" ? cluesOf(source) : puzzleOf(source)).problem(settings);
    return problem.trace({ cover: isCover, steps: TRACE_STEPS });
  },
};
