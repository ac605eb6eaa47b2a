// A Sudoku's regions, cages, lines and dots, in the page's colours. A cell is one unit wide.

import { svg } from "../shared.js";
import type { Layout } from "../worker/messages.js";

/** The centre of a cell. */
type Point = [x: number, y: number];

const SIDES: Point[] = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
/** From the centre of a cell to its cage's outline. */
const CAGE_REACH = 0.4;
const SAMURAI_CORNERS: Point[] = [
  [0, 0],
  [12, 0],
  [6, 6],
  [0, 12],
  [12, 12],
];

const path = (kind: string, d: string) => svg("path", { class: kind, d });
const through = (points: Point[]) => `M${points[0]}L${points.join(" ")}`;
const disc = (kind: string, [cx, cy]: Point, r: number) => svg("circle", { class: kind, cx, cy, r });
const square = (kind: string, [x, y]: Point, reach: number) =>
  svg("rect", { class: kind, x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach });
const note = ([x, y]: Point, text: string, rise: number) => svg("text", { x: x - 0.45, y: y - rise }, text);

function cellsIn(text: string): Point[] {
  return [...text.matchAll(/r(\d+)c(\d+)/g)].map(([, row, column]) => [Number(column) - 0.5, Number(row) - 0.5]);
}

/** The border of some cells, at `reach` from their centres. */
function outline(cells: Point[], reach: number): string {
  const members = new Set(cells.map(String));
  const has = (x: number, y: number) => members.has(`${x},${y}`);
  const edges = cells.flatMap(([x, y]) =>
    SIDES.filter(([dx, dy]) => !has(x + dx, y + dy)).map(([dx, dy]) => {
      const end = (ex: number, ey: number): Point => {
        const length = !has(x + ex, y + ey) ? reach : has(x + ex + dx, y + ey + dy) ? 1 - reach : 0.5;
        return [x + dx * reach + ex * length, y + dy * reach + ey * length];
      };
      return through([end(dy, -dx), end(-dy, dx)]);
    }),
  );
  return edges.join("");
}

function cage(text: string): SVGElement[] {
  const cells = cellsIn(text).sort(([ax, ay], [bx, by]) => ay - by || ax - bx);
  const sum = text.match(/^\d+/)?.[0] ?? "";
  return [path("cage", outline(cells, CAGE_REACH)), note(cells[0], sum, 0.24)];
}

function arrow(text: string): SVGElement[] {
  const cells = cellsIn(text);
  const pill = text.includes("=") ? cellsIn(text.split("=")[0]) : cells.slice(0, 1);
  const [[fromX, fromY], [x, y]] = cells.slice(-2);
  const barb = (turn: number): Point => {
    const angle = Math.atan2(fromY - y, fromX - x) + turn;
    return [x + 0.25 * Math.cos(angle), y + 0.25 * Math.sin(angle)];
  };
  const shaft = through(cells.slice(pill.length - 1)) + through([barb(0.6), [x, y], barb(-0.6)]);
  return [path("arrow", shaft), path("pill", through(pill)), path("hollow", through(pill))];
}

function dots(kind: string, text: string): SVGElement[] {
  const cells = cellsIn(text);
  const between = ([ax, ay]: Point, [bx, by]: Point): Point => [(ax + bx) / 2, (ay + by) / 2];
  return cells.flatMap((cell, at) => (at % 2 ? [disc(kind, between(cells[at - 1], cell), 0.12)] : []));
}

/** Each cell is joined to the nearest before it that it touches, since the line may fork. */
function renban(text: string): SVGElement[] {
  const cells = cellsIn(text);
  const links = cells.map(([x, y], at) => {
    const touched = cells.slice(0, at).findLast(([ax, ay]) => Math.abs(ax - x) <= 1 && Math.abs(ay - y) <= 1);
    return through([touched ?? [x, y], [x, y]]);
  });
  return [path("renban", links.join(""))];
}

function windows(side: number, [left, top]: Point): SVGElement[] {
  const box = Math.sqrt(side);
  const starts = Array.from({ length: box - 1 }, (_, at) => 1 + at * (box + 1) + box / 2);
  return starts.flatMap((x) => starts.map((y) => square("shade", [left + x, top + y], box / 2)));
}

function diagonals(side: number, [x, y]: Point): SVGElement[] {
  return [path("diagonal", `M${x} ${y}l${side} ${side}m0 ${-side}l${-side} ${side}`)];
}

export function drawRules({ regions, rules }: Layout): SVGElement {
  const isSamurai = rules.includes("shape: samurai");
  const inEachGrid = (draw: typeof windows) =>
    isSamurai ? SAMURAI_CORNERS.flatMap((corner) => draw(9, corner)) : draw(regions.length, [0, 0]);
  let groups = 0;
  const extra = (text: string) => {
    if (text === "diagonals" || text === "windows") return inEachGrid({ diagonals, windows }[text]);
    const cells = cellsIn(text);
    const letter = cells.length ? (10 + (groups++ % 26)).toString(36).toUpperCase() : "";
    return cells.flatMap((cell) => [square("shade", cell, 0.5), note(cell, letter, -0.43)]);
  };
  const lines = [...rules.matchAll(/^([a-z-]+): (.*)$/gm)];
  const each = (keyword: string, draw: (text: string) => SVGElement[]) =>
    lines.flatMap(([, key, text]) => (key === keyword ? draw(text) : []));

  const members = new Map<number, Point[]>();
  for (const [row, line] of regions.entries()) {
    for (const [column, region] of line.entries()) {
      if (region !== null) members.set(region, [...(members.get(region) ?? []), [column + 0.5, row + 0.5]]);
    }
  }
  const areas = [...members.values()];
  return svg(
    "svg",
    { viewBox: `0 0 ${regions.length} ${regions.length}`, "aria-hidden": "true" },
    ...each("extra", extra),
    ...each("renban", renban),
    ...each("thermo", (text) => [path("tube", through(cellsIn(text))), disc("solid", cellsIn(text)[0], 0.38)]),
    ...each("whisper", (text) => [path("whisper", through(cellsIn(text)))]),
    ...each("arrow", arrow),
    ...each("odd", (text) => cellsIn(text).map((cell) => disc("solid", cell, 0.38))),
    ...each("even", (text) => cellsIn(text).map((cell) => square("solid", cell, 0.36))),
    ...areas.flat().map((cell) => square("seam", cell, 0.5)),
    ...areas.map((cells) => path("wall", outline(cells, 0.5))),
    ...each("cage", cage),
    ...each("white-dot", (text) => dots("white-dot", text)),
    ...each("black-dot", (text) => dots("black-dot", text)),
  );
}
