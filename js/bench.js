// Times listing against the `dancing-links` package: node bench.js FOLDER-OF-DLX-FILES
// Each run has a process of its own, and is timed from lists of items to the last solution.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

/** `findAll` keeps every solution, so past this many only the peer's generator runs. */
const MOST_KEPT = 1_000_000;

/** The items and options of a file, unless it has colours or bounds, which the peer lacks. */
function load(path) {
  const lines = readFileSync(path, "utf8").split("\n");
  const [header, ...options] = lines.filter((line) => /^[^|\s]/.test(line)).map((line) => line.trim().split(/\s+/));
  if ([header, ...options].some((words) => words.some((word) => word !== "|" && /[:|]/.test(word)))) {
    return null;
  }
  const items = header.filter((item) => item !== "|");
  const numbers = new Map(items.map((item, number) => [item, number]));
  const primaries = header.includes("|") ? header.indexOf("|") : items.length;
  return { items: items.length, primaries, options: options.map((words) => words.map((word) => numbers.get(word))) };
}

function peerSolver(library, { items, primaries, options }) {
  const links = new library.DancingLinks();
  if (items === primaries) {
    const solver = links.createSolver({ columns: items });
    solver.addSparseConstraints(options.map((columnIndices, data) => ({ data, columnIndices })));
    return solver;
  }
  const solver = links.createSolver({ primaryColumns: primaries, secondaryColumns: items - primaries });
  for (const [number, option] of options.entries()) {
    const secondary = option.filter((item) => item >= primaries).map((item) => item - primaries);
    solver.addSparseConstraint(number, { primary: option.filter((item) => item < primaries), secondary });
  }
  return solver;
}

const SOLVERS = {
  pavane(library, { items, primaries, options }) {
    const secondary = Array.from({ length: items - primaries }, (_, number) => primaries + number);
    return new library.Problem(options, { secondary }).solutions();
  },
  generator: (library, problem) => peerSolver(library, problem).createGenerator(),
  findAll: (library, problem) => peerSolver(library, problem).findAll(),
};

async function runHere(path, solver) {
  const library = await import(solver === "pavane" ? "pavane" : "dancing-links");
  const problem = load(path);
  const started = performance.now();
  let count = 0;
  let length = 0;
  for (const solution of SOLVERS[solver](library, problem)) {
    count += 1;
    length += solution.length;
  }
  console.log(JSON.stringify({ seconds: (performance.now() - started) / 1000, count, length }));
}

function runApart(path, solver) {
  return JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), path, solver]));
}

function table(folder) {
  console.log("| file | Pavane, s | dancing-links, s | ratio |\n|---|--:|--:|--:|");
  const ratios = [];
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    if (!path.endsWith(".dlx") || load(path) === null) {
      continue;
    }
    const own = runApart(path, "pavane");
    const peers = ["generator", ...(own.count <= MOST_KEPT ? ["findAll"] : [])].map((way) => runApart(path, way));
    if (peers.some((peer) => peer.count !== own.count || peer.length !== own.length)) {
      throw new Error(`${path}: the solvers disagree`);
    }
    const fastest = Math.min(...peers.map((peer) => peer.seconds));
    ratios.push(fastest / own.seconds);
    const cells = [basename(path, ".dlx"), own.seconds.toFixed(3), fastest.toFixed(3), ratios.at(-1).toFixed(1)];
    console.log(`| ${cells.join(" | ")} |`);
  }
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  console.log(`| geometric mean | | | ${mean.toFixed(1)} |`);
}

const [path, solver] = process.argv.slice(2);
await (solver ? runHere(path, solver) : table(path));
