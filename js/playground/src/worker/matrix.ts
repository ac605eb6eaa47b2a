import { type ParseSettings, Problem, type Settings } from "pavane/core";
import { type Matrix, readJson, writeJson } from "../matrix/model.js";
import type { MatrixSource } from "../source.js";
import type { Solution, Tools } from "./messages.js";

/** A grid of more cells takes too long to draw. */
const MOST_CELLS = 10_000;

export function problemOf({ text, format }: MatrixSource) {
  const [name, graph] = format.split(" ");
  return Problem.parse(text, { format: name || undefined, graph } as ParseSettings);
}

/** The problem with numbers for its options, since a text may give two of them one name. */
function numbered(source: MatrixSource) {
  const matrix = readJson(problemOf(source).toText("json"));
  const options = matrix.options.map((option) => ({ ...option, name: undefined }));
  const problem = Problem.parse(writeJson({ ...matrix, options }), { format: "json" });
  const partOf = (option: number) => {
    const { name = `${option + 1}`, ones } = matrix.options[option];
    const words = [...ones].map(([item, colour]) => (colour ? `${item.name}:${colour}` : item.name));
    return { name, option, detail: words.join(" ") };
  };
  return { problem, solutionOf: (chosen: unknown[]): Solution => ({ parts: (chosen as number[]).map(partOf) }) };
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
    const matrix: Matrix | undefined = fits ? readJson(problem.toText("json")) : undefined;
    return { format, warnings, items: items.length, options: options.length, matrix };
  },

  cheapest({ source, isCover }: { source: MatrixSource; isCover: boolean }, { settings }: Tools) {
    const { problem, solutionOf } = numbered(source);
    const { options, ...best } = isCover ? problem.cover(settings) : problem.optimize(settings);
    return { ...best, solution: options && solutionOf(options) };
  },
};
