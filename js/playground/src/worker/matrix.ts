import { type Format, Problem, type Settings } from "pavane/core";
import { matrixOf } from "../matrix/model.js";
import type { MatrixSource } from "../source.js";
import type { Solution, Tools } from "./messages.js";

/** A grid of more cells takes too long to draw. */
const MOST_CELLS = 10_000;

export function problemOf({ text, format }: MatrixSource) {
  return Problem.parse(text, { format: (format as Format) || undefined });
}

/** The problem with numbers for its options, since a text may give two of them one name. */
function numbered(source: MatrixSource) {
  const { items, options } = problemOf(source).describe();
  const primary = items.filter(({ secondary }) => !secondary);
  const rows = options.map((option) => new Map(option.items.map((item, at) => [items[item], option.colours[at]])));
  const problem = new Problem<number, (typeof items)[number]>(rows, {
    primary,
    secondary: items.filter(({ secondary }) => secondary),
    bounds: new Map(primary.map((item) => [item, [item.min, item.max] as const])),
    costs: options.map(({ cost }) => cost ?? 1),
  });
  const partOf = (option: number) => {
    const { name } = options[option];
    const words = [...rows[option]].map(([item, colour]) => (colour ? `${item.name}:${colour}` : item.name));
    return { name: typeof name === "string" ? name : `${option + 1}`, option, detail: words.join(" ") };
  };
  return { problem, solutionOf: (chosen: number[]): Solution => ({ parts: chosen.map(partOf) }) };
}

export function openMatrix(source: MatrixSource) {
  const { problem, solutionOf } = numbered(source);
  return {
    solve(settings: Settings): Solution | null {
      const chosen = problem.solve(settings);
      return chosen && solutionOf(chosen);
    },
    forEach(visit: (solution: Solution) => boolean, settings: Settings): void {
      for (const chosen of problem.solutions(settings)) {
        if (!visit(solutionOf(chosen))) break;
      }
    },
  };
}

export const matrixJobs = {
  readMatrix(source: MatrixSource) {
    const problem = problemOf(source);
    const { format, warnings, items, options } = problem;
    const fits = (items.length + 1) * (options.length + 1) <= MOST_CELLS;
    const matrix = fits ? matrixOf(problem.describe()) : undefined;
    return { format, warnings, items: items.length, options: options.length, matrix };
  },

  cheapest({ source, isCover }: { source: MatrixSource; isCover: boolean }, { settings }: Tools) {
    const { problem, solutionOf } = numbered(source);
    const { options, ...best } = isCover ? problem.cover(settings) : problem.optimize(settings);
    return { ...best, solution: options && solutionOf(options) };
  },
};
