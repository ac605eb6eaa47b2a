// The examples of each kind. The first is shown at the start.

import dominoes from "../../../examples/exact/dominoes.dlx";
import mutilated from "../../../examples/exact/mutilated.dlx";
import textbook from "../../../examples/exact/textbook.dlx";
import calendar from "../../../examples/packing/calendar.txt";
import chessboard from "../../../examples/packing/chessboard.txt";
import hexagons from "../../../examples/packing/hexagons.txt";
import spheres from "../../../examples/packing/spheres.txt";
import steps from "../../../examples/packing/steps.txt";
import jigsaw from "../../../examples/sudoku/jigsaw.txt";
import killer from "../../../examples/sudoku/killer.txt";
import lines from "../../../examples/sudoku/lines.txt";
import type { Source } from "./source.js";

function queens(side: number): string {
  const each = (count: number, name: (number: number) => string) =>
    Array.from({ length: count }, (_, at) => name(at + 1));
  const lanes = (letter: string, count: number) => each(count, (number) => letter + number).join(" ");
  const option = (row: number, column: number) =>
    `|@option r${row}c${column}\nr${row} c${column} a${row + column - 1} b${side + row - column}\n`;
  const options = each(side, (row) => each(side, (column) => option(row, column)).join("")).join("");
  return `| Each row and column has a queen, and each diagonal at most one.
${lanes("r", side)} ${lanes("c", side)} | ${lanes("a", 2 * side - 1)} ${lanes("b", 2 * side - 1)}\n${options}`;
}

const ROTA = `| Each talk is given once, and Ada gives one or two.
| Talks that share a day must agree on its room: the colour.
intro links proofs 1:2|Ada | Mon Tue
intro Ada Mon:hall |2
intro Tue:lab |3
links Ada Mon:hall |1
links Mon:lab |2
links Tue:hall |4
proofs Ada Tue:lab |2
proofs Mon:hall |5
`;

const TESTS = `# What each test runs, and its time in seconds.
login: auth session |2
logout: session cleanup |1
add_to_cart: cart price |1.5
checkout: auth cart payment |4
refund: payment price mail |3
receipt: mail |0.5
`;

const TRAY = `board:
#####
#####
#####
#####

piece L:
#
#
##

piece T: 2
###
.#

piece S:
.##
##

piece I:
####
`;

const matrix = (text: string): Source => ({ kind: "matrix", text, format: "" });
const packing = (text: string): Source => ({ kind: "packing", text });
const sudoku = (text: string, rules = ""): Source => ({ kind: "sudoku", text, rules, entries: "" });

/** A file that ends in the nine rows of its grid. */
function sudokuFile(file: string): Source {
  const lines = file.trim().split("\n");
  const rules = lines.slice(0, -9).filter((line) => !line.startsWith("#"));
  return sudoku(lines.slice(-9).join(""), `${rules.join("\n")}\n`);
}

export const EXAMPLES: Record<Source["kind"], Record<string, Source>> = {
  matrix: {
    "Knuth's example": matrix(textbook),
    "Four queens": matrix(queens(4)),
    "Eight queens": matrix(queens(8)),
    "Colours, bounds and costs": matrix(ROTA),
    "Fewest tests, for Cover": matrix(TESTS),
    Dominoes: matrix(dominoes),
    "Mutilated board": matrix(mutilated),
    "Empty matrix": matrix(`A,B,C,D\n${"0,0,0,0\n".repeat(4)}`),
  },
  sudoku: {
    Classic: sudoku("1..3.2.4......5....5....1283....9.87..8...5..47.5....9587....3....9......3.8.6..4"),
    Hard: sudoku("4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......"),
    "Small, to watch": sudoku("1.....2..3.....4"),
    Jigsaw: sudokuFile(jigsaw),
    Killer: sudokuFile(killer),
    "Lines and dots": sudokuFile(lines),
  },
  packing: {
    "A small tray": packing(TRAY),
    "Pentominoes in 6×10": packing("board: 6x10\npieces: pentominoes\n"),
    "Pentominoes on a chessboard": packing(chessboard),
    Calendar: packing(`${calendar.replace(/^\/\/.*\n/, "")}\n// Leave today's month and day open.\nblock: Jan 2\n`),
    Hexagons: packing(hexagons),
    "Soma steps": packing(steps),
    "Ball pyramid": packing(spheres),
    "Empty board": packing("board: 4x4\n\npiece A: any\n##\n"),
  },
};
