// Compiled and never run: the names that go in are the types that come out.

import { type Cheapest, Problem, Puzzle, Sudoku } from "pavane";

const named = new Problem({ A: [1, 2], B: [3] });
export const one: ("A" | "B")[] | null = named.solve({ include: ["A"], timeLimit: 1 });
export const best: Cheapest<"A" | "B"> = named.cover();
export const count: bigint = new Puzzle("pentominoes", "3x20").count({ distinct: true });
export const keyed: Date[][] = [...new Problem(new Map([[new Date(), ["a"]]])).solutions()];
export const numbered: number[] | null = new Problem([["a"], ["b"]]).solve();
export const rows: number[][] | undefined = Sudoku.generate({ level: "easy" }).solve()?.rows;

// @ts-expect-error: there is no such option.
named.solve({ include: ["C"] });
// @ts-expect-error: there is no such level.
Sudoku.generate({ level: "gentle" });
