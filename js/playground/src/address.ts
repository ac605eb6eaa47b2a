// The problem in the page's address, as in `#sudoku=4.....8.5...`.

import { FORMATS, LONGEST_SIDE, type Source } from "./source.js";

/** Longer addresses are cut short by many programs that carry links. */
export const LONGEST_ADDRESS = 60_000;

/** A search that is being watched. */
export interface Watching {
  isCover: boolean;
  step: number;
}

export class AddressError extends Error {}

const FIELDS = { matrix: ["format"], sudoku: ["rules", "entries"], packing: [] };
const VIEW_FIELDS = ["check", "watch", "step"];

/** FNV-1a. A link that was cut short would otherwise open as a different problem. */
function checksum(source: Source): string {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(fieldsOf(source).toString())) {
    hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return (hash >>> 0).toString(36);
}

function fieldsOf({ kind, text, ...others }: Source): URLSearchParams {
  const fields = new URLSearchParams([[kind, text], ...Object.entries(others).filter(([, value]) => value)]);
  fields.sort();
  return fields;
}

/** What follows the `#`, or undefined if the problem is too large for an address. */
export function addressOf(source: Source, watching?: Watching): string | undefined {
  if (source.text.length > LONGEST_ADDRESS) return undefined;
  const view = watching ? `&watch=${watching.isCover ? "cover" : "exact"}&step=${watching.step}` : "";
  const address = `check=${checksum(source)}&${fieldsOf(source)}${view}`;
  return address.length > LONGEST_ADDRESS ? undefined : address;
}

function checkSudoku(clues: string, entries: string): void {
  const side = Math.sqrt(clues.length);
  if (!/^[.0-9A-Z]*$/i.test(clues + entries)) {
    throw new AddressError("a Sudoku there is written with digits, letters and `.` alone");
  }
  if (!Number.isInteger(side) || side < 4 || side > LONGEST_SIDE || entries.length > clues.length) {
    throw new AddressError(`its ${clues.length} cells make no Sudoku grid`);
  }
}

export function readAddress(address: string): { source: Source; watching?: Watching } {
  if (address.length > LONGEST_ADDRESS) {
    throw new AddressError(`it is over ${LONGEST_ADDRESS.toLocaleString("en")} characters long; open a file instead`);
  }
  const fields = new URLSearchParams(address);
  const kind = (["matrix", "sudoku", "packing"] as const).find((kind) => fields.has(kind));
  if (!kind) throw new AddressError("it holds no matrix, Sudoku or packing");
  const keys = [...fields.keys()];
  const known: string[] = [kind, ...FIELDS[kind], ...VIEW_FIELDS];
  const stray = keys.find((key, place) => !known.includes(key) || keys.indexOf(key) < place);
  if (stray !== undefined) throw new AddressError(`\`${stray.slice(0, 40)}\` has no place in it`);

  const field = (name: string) => fields.get(name) ?? "";
  const others = Object.fromEntries(FIELDS[kind].map((name) => [name, field(name)]));
  const source = { kind, text: field(kind), ...others } as Source;
  if (fields.has("check") && field("check") !== checksum(source)) {
    throw new AddressError("it was cut short or changed on its way here");
  }
  if (source.kind === "sudoku") checkSudoku(source.text, source.entries);
  if (source.kind === "matrix" && source.format && !FORMATS.includes(source.format)) {
    throw new AddressError(`\`${source.format.slice(0, 40)}\` is no format`);
  }
  const step = Number.parseInt(field("step"), 10) || 1;
  return { source, watching: fields.has("watch") ? { isCover: field("watch") === "cover", step } : undefined };
}
