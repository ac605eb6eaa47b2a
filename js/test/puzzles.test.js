import assert from "node:assert/strict";
import { test } from "node:test";
import { InputError, Puzzle, Sudoku } from "pavane";

const EASY = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";

/** Checks a full grid with no help from the solver. */
function assertSolves(solution, puzzle) {
  const houses = new Map();
  const { rows, regions } = solution;
  const clues = puzzle.rows;
  for (const [row, digits] of rows.entries()) {
    for (const [column, digit] of digits.entries()) {
      assert.ok(digit > 0 && [0, digit].includes(clues[row][column]));
      for (const house of [`r${row}`, `c${column}`, `b${regions[row][column]}`]) {
        houses.set(house, (houses.get(house) ?? new Set()).add(digit));
      }
    }
  }
  assert.ok([...houses.values()].every((digits) => digits.size === rows.length));
  for (const { sum, cells } of puzzle.cages) {
    assert.equal(
      cells.reduce((total, { row, column }) => total + rows[row][column], 0),
      sum,
    );
  }
}

test("a Sudoku is solved from text, rows or digits", () => {
  const puzzle = new Sudoku(EASY);
  for (const grid of [EASY, String(puzzle), puzzle.rows, Uint8Array.from(puzzle.rows.flat())]) {
    const solution = new Sudoku(grid).solve();
    assertSolves(solution, puzzle);
    assert.equal(solution.isUnique, true);
  }
  assert.equal(puzzle.problem().count(), 1n);
});

test("a Sudoku may have many solutions, or none", () => {
  const empty = new Sudoku(".".repeat(16));
  assert.deepEqual([empty.solve().isUnique, empty.count(), empty.count({ limit: 5 })], [false, 288n, 5n]);
  assert.equal(new Sudoku(".".repeat(16), "extra: diagonals").count(), 48n);
  assert.equal(new Sudoku("12.. ..3. ..4. ....").solve(), null);
  assert.throws(() => empty.grade(), /several solutions/);
  assert.throws(() => new Sudoku(`11${".".repeat(79)}`).solve(), InputError);
  assert.throws(() => new Sudoku(EASY.slice(1)), InputError);
  assert.throws(() => new Sudoku([[1, 2], [3]]), InputError);
});

test("generated puzzles are unique, at their level, and the same for a seed", () => {
  for (const level of ["easy", "medium", "hard"]) {
    const puzzle = Sudoku.generate({ level, seed: 1 });
    assert.deepEqual([puzzle.count(), puzzle.grade().level], [1n, level]);
    assert.equal(Sudoku.generate({ level, seed: 1 }).line, puzzle.line);
  }
  assert.notEqual(Sudoku.generate().line, Sudoku.generate().line);
  for (const recipe of [{ side: 6 }, { side: 16, clues: [110, 130] }, { killer: true }, { jigsaw: true }]) {
    const puzzle = Sudoku.generate({ ...recipe, seed: 2 });
    assertSolves(puzzle.solve(), puzzle);
    assert.equal(puzzle.solve().isUnique, true);
  }
});

test("hints lead to the solution, and find a mistake", () => {
  const start = Sudoku.generate({ level: "hard", seed: 3 });
  const solution = start.solve();
  let grid = start;
  for (let hint = grid.hint(); hint.steps.length > 0; hint = grid.hint()) {
    const [{ placed, removed }] = hint.steps;
    assert.ok(removed.every(({ row, column, digit }) => solution.rows[row][column] !== digit));
    assert.ok(placed === null || solution.rows[placed.row][placed.column] === placed.digit);
    grid = hint.after;
  }
  assert.deepEqual(grid.rows, solution.rows);
  const wrong = new Sudoku(`531${EASY.slice(3)}`).hint({ start: new Sudoku(EASY) });
  assert.deepEqual(wrong.mistakes, [{ row: 0, column: 2 }]);
});

test("packings have the known counts", () => {
  assert.equal(new Puzzle("pentominoes", "3x20").count(), 8n);
  assert.equal(new Puzzle("pentominoes", "4x15").count({ distinct: true }), 368n);
  assert.equal(new Puzzle("soma", "3x3x3").count({ distinct: true }), 240n);
  assert.equal(new Puzzle("dominoes", "8x8", { copies: "any" }).count(), 12988816n);
  assert.equal(new Puzzle("dominoes", "8x8", { copies: "any", block: "r1c1 r8c8" }).solve(), null);
});

test("a packing fills its board", () => {
  const puzzle = new Puzzle("pentominoes", "6x10");
  const packing = puzzle.solve();
  const cells = packing.pieces.flatMap((piece) => piece.cells);
  assert.deepEqual(cells.map(String).sort(), puzzle.board.map(String).sort());
  assert.match(String(packing), /^([A-Z] ?){10}(\n([A-Z] ?){10}){5}$/);
});

test("pieces and boards may be cells or a file's text", () => {
  const corner = [0, 1, 2].map((cell) => [cell >> 1, cell & 1]);
  const seen = [];
  new Puzzle({ corner }, "2x3", { copies: 2 }).forEach((packing) => void seen.push(packing.pieces.length));
  assert.deepEqual(seen, [2, 2]);
  assert.equal(new Puzzle([corner], corner).count(), 1n);
  assert.equal(Puzzle.parse("board:\n###\n###\n\npiece L:\n##\n#.\n", { copies: 2 }).count(), 2n);
  assert.throws(() => Puzzle.parse("board:\n###\nflip: perhaps\n"), { name: "InputError", line: 3 });
  assert.throws(() => new Puzzle({ bad: [[0.5, 1]] }, "2x2"), InputError);
});
