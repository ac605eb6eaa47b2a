export type { Progress, Settings } from "./call.js";
export type { Amount, Declarations, Option, Table, Times } from "./draft.js";
export { InputError, LimitError } from "./errors.js";
export * from "./packing.js";
export * from "./problem.js";
export type { Solutions } from "./solutions.js";
export * from "./sudoku.js";
