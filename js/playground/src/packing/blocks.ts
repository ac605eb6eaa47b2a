// Finds the drawings in a packing file, so that one can be redrawn while every other line stays as it is.

/** A keyword's line, with the drawing under it. */
export interface Block {
  keyword: string;
  /** A piece's name. */
  name: string;
  /** What follows the colon. */
  traits: string;
  /** Any comment at the end of its first line. */
  comment: string;
  rows: string[];
  /** Its first line, and the one after its last, from 0. */
  start: number;
  end: number;
}

/** The longest side that is drawn by hand. */
export const LONGEST_SIDE = 30;

export function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  const lines = text.split("\n");
  for (const [number, line] of lines.entries()) {
    const [content] = line.split("//");
    const heading = content.match(/^\s*([a-z-]+)([^:]*):(.*)$/i);
    const last = blocks.at(-1);
    if (heading) {
      const [, keyword, name, traits] = heading.map((part) => part.trim());
      const comment = line.slice(content.length);
      blocks.push({ keyword: keyword.toLowerCase(), name, traits, comment, rows: [], start: number, end: number + 1 });
    } else if (last && content.trim()) {
      last.end = number + 1;
    }
  }
  return blocks.map((block) => ({
    ...block,
    rows: lines.slice(block.start + 1, block.end).map((row) => row.trimEnd()),
  }));
}

/** The rows of a flat drawing of squares, or undefined for any other board or piece. */
export function drawingOf({ keyword, traits, rows }: Block): string[] | undefined {
  const size =
    keyword === "board" && !rows.length
      ? traits
          .match(/^(\d+)x(\d+)$/)
          ?.slice(1)
          .map(Number)
      : undefined;
  if (size) return Math.max(...size) > LONGEST_SIDE ? undefined : Array(size[0]).fill("#".repeat(size[1]));
  const marks = keyword === "board" ? /^[#+!.]+$/ : /^[#.]+$/;
  const fits = rows.length <= LONGEST_SIDE && rows.every((row) => marks.test(row) && row.length <= LONGEST_SIDE);
  return fits && !(keyword === "board" && traits) ? rows : undefined;
}

/** The word for each cell of a `board: named`, by `row,column`. */
export function cellNamesOf(board: Block | undefined): Map<string, string> {
  const rows = board?.traits === "named" ? board.rows.map((row) => row.split("//")[0].trim()).filter(Boolean) : [];
  const names = rows.flatMap((line, row) =>
    line.split(/\s+/).map((name, column) => [`${row},${column}`, name] as const),
  );
  return new Map(names.filter(([, name]) => name !== "."));
}

/** The text with a block changed, or with no `changes` taken out. */
export function rewritten(text: string, block: Block, changes?: Partial<Block>): string {
  const lines = text.split("\n");
  if (changes) {
    const { keyword, name, traits, comment, rows } = { ...block, ...changes };
    const heading = [`${[keyword, name].join(" ").trim()}:`, traits, comment].filter(Boolean).join(" ");
    lines.splice(block.start, block.end - block.start, heading, ...rows);
  } else {
    lines.splice(block.start, block.end - block.start + Number(lines[block.end] === ""));
  }
  return lines.join("\n");
}
