// A board that cannot be drawn by hand, with any pieces on it, layer by layer.

import type { Cell } from "pavane/core";
import { html, svg } from "../shared.js";
import { type Cover, initialsOf, paint } from "./canvas.js";

const PIXELS_PER_CELL = 40;
const SINE_60 = Math.sqrt(3) / 2;

/** A cell's centre, and its outline as a path from there. */
type Shape = (row: number, column: number) => { x: number; y: number; outline: string };

const DISC = "m-.5 0a.5.5 0 1 0 1 0a.5.5 0 1 0-1 0";
const square: Shape = (row, column) => ({ x: column, y: row, outline: "m-.5-.5h1v1h-1z" });
const hexagon: Shape = (row, column) => ({
  x: column / 2,
  y: row * SINE_60,
  outline: "m0-.577l.5 .289v.577l-.5 .289l-.5-.289v-.577z",
});
const triangle: Shape = (row, column) => {
  const up = (row + column) % 2 ? -1 : 1;
  const height = 1.4 * SINE_60;
  const outline = `m0 ${(-up * height * 2) / 3}l.7 ${up * height}h-1.4z`;
  return { x: column * 0.7, y: (row + up / 6) * height, outline };
};
const SHAPES: Record<string, Shape> = {
  hexagon,
  triangle,
  prism: triangle,
  sphere: (row, column) => ({ ...square(row, column), outline: DISC }),
  "hex-sphere": (row, column) => ({ ...hexagon(row, column), outline: DISC }),
};

interface Layer {
  cells: Cell[];
  /** The cells that the picture leaves room for. */
  frame: Cell[];
}

function drawLayer(shape: Shape, { cells, frame }: Layer, covers: Map<string, Cover>, names: Map<string, string>) {
  const place = (cell: Cell) => shape(...(cell.slice(-2) as [number, number]));
  // A named cell that is blocked is no cell of the board, but its name shows.
  const named = [...names.keys()].map((key) => key.split(",").map(Number));
  const shown = new Map([...named, ...cells].map((cell) => [`${cell}`, cell]));
  const onBoard = new Set(cells.map(String));
  const groups = [...shown].map(([key, cell]) => {
    const { x, y, outline } = place(cell);
    const cover = covers.get(key);
    const label = svg("text", { x, y }, cover ? initialsOf(cover.name) : (names.get(key) ?? ""));
    const tile = onBoard.has(key) ? [svg("path", { d: `M${x} ${y}${outline}` })] : [];
    const group = svg("g", { class: cover && "covered" }, ...tile, label);
    paint(group, cover);
    return group;
  });
  const span = (axis: "x" | "y") => {
    const places = [...named, ...frame].map((cell) => place(cell)[axis]);
    return [Math.min(...places) - 0.85, Math.max(...places) - Math.min(...places) + 1.7];
  };
  const [[left, width], [top, height]] = [span("x"), span("y")];
  const size = { width: width * PIXELS_PER_CELL, height: height * PIXELS_PER_CELL };
  const viewBox = `${left} ${top} ${width} ${height}`;
  return svg("svg", { viewBox, ...size, role: "img", "aria-label": "The board" }, ...groups);
}

/** `covers` and `names` are keyed by a cell's coordinates. */
export function drawLayers(grid: string, cells: Cell[], covers: Map<string, Cover>, names: Map<string, string>) {
  const layerOf = (cell: Cell) => cell.at(-3) ?? 0;
  const layers = [...new Set(cells.map(layerOf))].sort((a, b) => a - b);
  return layers.map((layer) => {
    const members = cells.filter((cell) => layerOf(cell) === layer);
    const caption = layers.length > 1 ? [html("figcaption", {}, `Layer ${layer + 1}`)] : [];
    // Other layers line up, but spheres rest in the gaps.
    const frame = grid.endsWith("sphere") ? members : cells;
    const picture = drawLayer(
      SHAPES[grid] ?? square,
      { cells: members, frame },
      covers,
      grid === "square" ? names : new Map(),
    );
    return html("figure", {}, picture, ...caption);
  });
}
