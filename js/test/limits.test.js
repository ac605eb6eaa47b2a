import assert from "node:assert/strict";
import { test } from "node:test";
import { LimitError, Problem, Puzzle, Sudoku } from "pavane";
import { queens, randomGraph } from "./oracle.js";

const endless = new Problem(...queens(30));
const timeLimit = 0.1;

test("a time limit throws, and never reads as an answer", () => {
  const jobs = [
    () => endless.count({ timeLimit }),
    () => endless.count({ timeLimit, enumerate: true }),
    () => endless.solve({ timeLimit: 0 }),
    () => [...endless.solutions({ timeLimit })],
    () => new Sudoku(".".repeat(256)).count({ timeLimit }),
    () => Sudoku.generate({ rating: "11+", timeLimit }),
    () => new Puzzle("hexominoes", "15x15", { holes: 15 }).count({ timeLimit }),
    () => new Puzzle("pentominoes", "20x20", { copies: "any" }).forEach(() => {}, { timeLimit }),
  ];
  for (const job of jobs) {
    assert.throws(job, (error) => error instanceof LimitError && error.status === "limit", String(job));
  }
});

test("a stopped count says how far it came", () => {
  assert.throws(
    () => endless.count({ enumerate: true, progress: ({ solutions }) => solutions === 0 }),
    (error) => error.status === "interrupted" && error.partial > 0n,
  );
});

test("a stopped cover gives its best, and is not optimal", () => {
  const progress = ({ cost }) => cost === undefined;
  const { status, cost, bound, options } = new Problem(randomGraph(800, 8000, 2)).cover({ progress });
  assert.equal(status, "limit");
  assert.ok(bound < cost && options.length === cost);
});

test("what a callback throws reaches the caller, and the module lives on", () => {
  const fail = () => {
    throw new EvalError("mine");
  };
  assert.throws(() => endless.count({ progress: fail }), EvalError);
  assert.throws(() => new Puzzle("pentominoes", "3x20").forEach(fail), EvalError);
  assert.equal(new Problem(...queens(6)).count(), 4n);
});

test("a callback may search too", () => {
  let inner;
  const progress = () => {
    inner = new Problem(...queens(6)).count();
    return false;
  };
  assert.throws(() => endless.count({ progress }), LimitError);
  assert.equal(inner, 4n);
});

test("iterators are lazy, apart from each other, and may be left", () => {
  const [one, other] = [endless.solutions(), endless.solutions()];
  for (let step = 0; step < 5; step++) {
    assert.deepEqual(one.next(), other.next());
  }
  one.return();
  assert.deepEqual([one.next().done, other.next().done], [true, false]);
});

test("calls leave no memory behind", () => {
  const work = (rounds) => {
    for (let round = 0; round < rounds; round++) {
      const [first] = new Problem(...queens(12)).solutions();
      assert.equal(first.length, 12);
      assert.throws(() => Problem.parse(`a b\n${"a b\n".repeat(20_000)}z`, { format: "dlx" }));
    }
    return process.memoryUsage().external;
  };
  const before = work(5);
  assert.ok(work(400) < before + 30e6);
});
