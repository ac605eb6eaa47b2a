// What passes between the page and a worker.

import type { Cell, Progress, Settings } from "pavane/core";
import type { jobs } from "./jobs.js";

export type JobName = keyof typeof jobs;
export type Input<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0];
export type Output<Name extends JobName> = ReturnType<(typeof jobs)[Name]>;

/** A chosen option, or a piece in its place. */
export interface Part {
  name: string;
  /** Its items or its cells, in words. */
  detail: string;
  option?: number;
  cells?: Cell[];
}

export interface Solution {
  parts: Part[];
}

/** A Sudoku without its digits. */
export interface Layout {
  /** Each cell's box or region, with null between the squares of a Samurai. */
  regions: (number | null)[][];
  /** As the solver writes them: a rule a line, with every cell named. */
  rules: string;
}

export interface Tools {
  settings: Settings;
  /** Hands a solution to the page while the job goes on. */
  found(solution: Solution): void;
}

export interface Fault {
  message: string;
  line?: number;
}

export type Outcome<Value> =
  | { status: "done"; value: Value }
  | ({ status: "refused" | "failed" } & Fault)
  /** Without a `cause`, the user stopped it. */
  | { status: "stopped"; cause?: string; partial?: bigint };

export type Request = { module: ArrayBuffer } | { name: JobName; input: unknown; timeLimit?: number };
export type Reply =
  Outcome<unknown> | { status: "progress"; progress: Progress } | { status: "found"; solution: Solution };
