// A matrix as the grid edits it, and the texts that it is read from and written as.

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

interface Written {
  items: (string | (Partial<Item> & { name: string }))[];
  options: { name?: string; items: string[]; colours?: Record<string, string>; cost?: string }[];
}

/** Reads JSON as Pavane writes it: an option a line, with its cost last. */
export function readJson(text: string): Matrix {
  const written: Written = JSON.parse(text.replace(/"cost":([\d.]+)(\},?)$/gm, '"cost":"$1"$2'));
  const items = written.items.map((item) => (typeof item === "string" ? plainItem(item) : { ...plainItem(""), ...item }));
  const byName = new Map(items.map((item) => [item.name, item]));
  const options = written.options.map(({ name, items, colours = {}, cost }) => {
    const colourOf = new Map(Object.entries(colours));
    return { name, cost, ones: new Map(items.map((item) => [byName.get(item) as Item, colourOf.get(item) ?? ""])) };
  });
  return { items, options };
}

export function writeJson({ items, options }: Matrix): string {
  const itemLine = (item: Item) => {
    const { name, secondary, min, max } = item;
    return JSON.stringify(isPlain(item) ? name : secondary ? { name, secondary } : { name, min, max });
  };
  const optionLine = ({ name, ones, cost }: Option) => {
    const coloured = [...ones].filter(([, colour]) => colour).map(([item, colour]) => [item.name, colour]);
    const colours = coloured.length ? Object.fromEntries(coloured) : undefined;
    const line = JSON.stringify({ name, items: [...ones.keys()].map((item) => item.name), colours });
    return cost === undefined ? line : `${line.slice(0, -1)},"cost":${cost}}`;
  };
  const list = (lines: string[]) => `[${lines.map((line) => `\n  ${line}`).join(",")}\n]`;
  return `{"version": 2, "items": ${list(items.map(itemLine))}, "options": ${list(options.map(optionLine))}}\n`;
}

const isWord = (name = "") => /^\p{L}[\p{L}\p{N}_]*$/u.test(name);

/** Rows of 0 and 1 where those can say it all, and otherwise JSON. */
export function writeText(matrix: Matrix): { format: string; text: string } {
  const { items, options } = matrix;
  const isNamed = options.some(({ name }) => name !== undefined);
  const isTable =
    items.length * options.length > 0 &&
    items.every((item) => isPlain(item) && isWord(item.name)) &&
    options.every(({ name, cost }) => cost === undefined && (!isNamed || isWord(name)));
  if (!isTable) return { format: "json", text: writeJson(matrix) };
  const line = (name: string | undefined, fields: unknown[]) => `${isNamed ? `${name},` : ""}${fields}\n`;
  const rows = options.map(({ name, ones }) =>
    line(
      name,
      items.map((item) => Number(ones.has(item))),
    ),
  );
  const names = items.map(({ name }) => name);
  return { format: "matrix", text: line("", names) + rows.join("") };
}

