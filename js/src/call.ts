// One call into WebAssembly: its settings, the objects that it borrows, and its reply.

import { LimitError } from "./errors.js";

/** How far a search has come. */
export interface Progress {
  /** Seconds since it began. */
  elapsed: number;
  nodes: number;
  solutions: number;
  /** An estimate of the share of the work that is done, from 0 to 1. */
  fraction?: number;
  /** The cost of the best solution so far, or within a budget the weight that it covers. */
  cost?: number;
  /** No solution is better than this. */
  bound?: number;
}

/** Limits and choices, which every search takes. */
export interface Settings {
  /** Seconds. */
  timeLimit?: number;
  /** The most bytes for tables: 1 GiB by default, and 2 GiB at most. */
  memoryLimit?: number;
  /** Seeds every random choice. */
  seed?: number;
  /** Called about 20 times a second. The search stops if it returns `false` or throws. */
  progress?: (progress: Progress) => unknown;
}

/** The result that the command prints as JSON. Its options are numbered from 1, and its numbers are text. */
export interface Report {
  status: string;
  count: string | null;
  cost: string | null;
  bound: string | null;
  covered?: string | null;
  options: number[] | null;
  /** What stopped the search, in words. */
  stop: string | null;
}

const NONE = new Uint32Array();

/** Refuses keys that are left over, since a misspelt one would change the answer in silence. */
export function refuseOthers(others: object): void {
  for (const key in others) {
    throw new TypeError(`there is no setting \`${key}\``);
  }
}

export function checkAmount(name: string, value: number | undefined): void {
  if (value !== undefined && !(typeof value === "number" && value >= 0)) {
    throw new RangeError(`${name} must be a number from 0, not ${String(value)}`);
  }
}

export function checkWhole(name: string, value: number | undefined, least = 0, most = 2 ** 32 - 2): void {
  if (value !== undefined && !(Number.isInteger(value) && value >= least && value <= most)) {
    throw new RangeError(`${name} must be a whole number from ${least} to ${most}, not ${String(value)}`);
  }
}

export function checkText(name: string, value: string): void {
  if (typeof value !== "string") {
    throw new TypeError(`${name} must be a string`);
  }
}

/** Checked settings, as the native half reads them. */
export class Call {
  readonly timeLimit: number | undefined;
  readonly memoryLimit: number | undefined;
  readonly seed: number;
  readonly isHeard: boolean;
  include: Uint32Array = NONE;
  exclude: Uint32Array = NONE;
  readonly #progress: Settings["progress"];
  #thrown: { error: unknown } | undefined;

  constructor({ timeLimit, memoryLimit, seed = 0, progress, ...others }: Settings) {
    refuseOthers(others);
    checkAmount("timeLimit", timeLimit);
    checkAmount("memoryLimit", memoryLimit);
    checkWhole("seed", seed, 0, Number.MAX_SAFE_INTEGER);
    this.timeLimit = timeLimit;
    this.memoryLimit = memoryLimit;
    this.seed = seed;
    this.isHeard = progress !== undefined;
    this.#progress = progress;
  }

  report(elapsed: number, nodes: number, solutions: number, fraction?: number, ...amounts: (string | undefined)[]) {
    const [cost, bound] = amounts.map((amount) => (amount === undefined ? undefined : Number(amount)));
    return this.guard(() => this.#progress?.({ elapsed, nodes, solutions, fraction, cost, bound }));
  }

  /** Runs the user's code, and says whether to go on. An exception must not unwind through WebAssembly. */
  guard(callback: () => unknown): boolean {
    try {
      return callback() !== false;
    } catch (error) {
      this.#thrown ??= { error };
      return false;
    }
  }

  /** Runs native code. What the user's code threw meanwhile stands in for its result. */
  run<T>(job: (call: Call) => T): T {
    try {
      return job(this);
    } finally {
      this.#rethrow();
    }
  }

  #rethrow(): void {
    if (this.#thrown) {
      throw this.#thrown.error;
    }
  }
}

/** Lends a native object to a job, and frees it. */
export function use<Native extends { free(): void }, T>(native: Native, job: (native: Native) => T): T {
  try {
    return job(native);
  } finally {
    native.free();
  }
}

/** Throws if the search was stopped. */
export function complete(report: Report): Report {
  if (report.stop !== null) {
    const partial = report.count === null ? undefined : BigInt(report.count);
    throw new LimitError(report.stop, report.status as LimitError["status"], partial);
  }
  return report;
}

export function counted(report: Report): bigint {
  return BigInt(complete(report).count as string);
}
