// A matrix as the grid edits it, and the texts that it is written as.

import type { Description } from "pavane/core";

export interface Item {
  name: string;
  secondary: boolean;
  min: number;
  /** Null for no upper bound. */
  max: number | null;
}

export interface Option {
  name?: string;
  /** Its items, each with its colour or an empty string. */
  ones: Map<Item, string>;
  /** In digits, since costs are exact. */
  cost?: string;
}

export interface Matrix {
  items: Item[];
  options: Option[];
}

export const plainItem = (name: string): Item => ({ name, secondary: false, min: 1, max: 1 });
export const isPlain = ({ secondary, min, max }: Item) => !secondary && min === 1 && max === 1;

export function matrixOf(description: Description<string | number, string>): Matrix {
  const items = description.items.map((item) => ({ ...item, max: item.max === Infinity ? null : item.max }));
  const options = description.options.map(({ name, items: places, colours, cost }) => ({
    name: typeof name === "string" ? name : undefined,
    ones: new Map(places.map((place, at) => [items[place], colours[at] ?? ""])),
    cost: cost ?? undefined,
  }));
  return { items, options };
}

const dlxName = ({ name }: Item) => name.replace(/[\s:|]|^[#%/]/g, "_");

/** The format cannot say "no primary item" or "empty option", so idle items stand in, as the command's do. */
function writeDlx({ items, options }: Matrix): string {
  const declared = (item: Item) => (isPlain(item) ? "" : `${item.min}:${item.max ?? "*"}|`) + dlxName(item);
  const primary = items.filter(({ secondary }) => !secondary).map(declared);
  const secondary = items.filter(({ secondary }) => secondary).map(dlxName);
  if (!primary.length) primary.push("0:1|_unused");
  if (options.some(({ ones }) => !ones.size) && !secondary.includes("_nothing")) secondary.push("_nothing");
  const lines = options.map(({ name, ones, cost }) => {
    const words = [...ones].map(([item, colour]) => dlxName(item) + (colour && `:${colour}`));
    return `${name ? `|@option ${name}\n` : ""}${words.join(" ") || "_nothing"}${cost ? ` |${cost}` : ""}\n`;
  });
  return `${[...primary, ...(secondary.length ? ["|"] : []), ...secondary].join(" ")}\n${lines.join("")}`;
}

const isWord = (name = "") => /^\p{L}[^\s,;"]*$/u.test(name);

/** Rows of 0 and 1 where those can say it all, and otherwise dlx. */
export function writeText(matrix: Matrix): { format: string; text: string } {
  const { items, options } = matrix;
  const isNamed = options.some(({ name }) => name !== undefined);
  const isTable =
    items.length > 1 &&
    options.length > 0 &&
    items.every((item) => isPlain(item) && isWord(item.name)) &&
    options.every(({ name, cost }) => cost === undefined && (!isNamed || isWord(name)));
  if (!isTable) return { format: "dlx", text: writeDlx(matrix) };
  const line = (name: string | undefined, fields: unknown[]) => `${isNamed ? `${name},` : ""}${fields}\n`;
  const marks = (ones: Option["ones"]) => items.map((item) => Number(ones.has(item)));
  const names = items.map(({ name }) => name);
  return {
    format: "matrix",
    text: line("", names) + options.map(({ name, ones }) => line(name, marks(ones))).join(""),
  };
}
