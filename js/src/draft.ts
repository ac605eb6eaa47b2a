// Turns the caller's own values into the numbers that the native half takes.

import { checkWhole, refuseOthers, use } from "./call.js";
import { InputError } from "./errors.js";
import { Core } from "./native/pavane.js";

/** A cost or a weight. Text keeps more digits than a number can. */
export type Amount = number | bigint | string;

/** How often to cover an item: exactly so many times, or from the least to the most, which may be `Infinity`. */
export type Times = number | readonly [least: number, most: number];

/** An option's items; or a map from its items to their colours, with `null` for none. */
export type Option<Item> = Iterable<Item> | ReadonlyMap<Item, unknown> | Readonly<Record<string, unknown>>;

/** A value for each of some keys. */
export type Table<Key, Value> = ReadonlyMap<Key, Value> | Readonly<Record<string, Value>>;

/** What a problem has beside its options. */
export interface Declarations<Name, Item> {
  /** Items to cover exactly once. With it, an item that is not declared is an error. */
  primary?: Iterable<Item>;
  /** Items to cover at most once, or by options that agree on a colour. */
  secondary?: Iterable<Item>;
  /** Items to cover some number of times. */
  bounds?: Table<Item, Times>;
  /** A cost for every option, in order or by name. Without it each costs 1. */
  costs?: readonly Amount[] | Table<Name, Amount>;
}

export const UNBOUNDED = 2 ** 32 - 1;

export function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof (value as Iterable<unknown> | undefined)?.[Symbol.iterator] === "function";
}

/** A value as a message or a page shows it. */
export function label(value: unknown): string {
  return Array.isArray(value) ? `[${value.map(label).join(", ")}]` : String(value);
}

/** The values of a table in the order of `keys`. An object's keys are text, so `{ 1: x }` serves the key 1. */
export function inOrder<Key, Value>(what: string, table: Table<Key, Value>, keys: readonly Key[]) {
  const isMap = table instanceof Map;
  const values = new Map<unknown, Value>(isMap ? table : Object.entries(table));
  const spelt = isMap ? keys : keys.map(String);
  const known = new Set<unknown>(spelt);
  for (const key of values.keys()) {
    if (!known.has(key)) {
      throw new InputError(`there is no ${what} \`${label(key)}\``);
    }
  }
  return spelt.map((key) => values.get(key));
}

export function decimal(amount: Amount): string {
  const text = String(amount);
  if (text.includes("\n")) {
    throw new InputError(`${JSON.stringify(text)} is not a number`);
  }
  return text;
}

/** Numbers values in the order in which they first come. */
class Numbering<Value> {
  readonly values: Value[] = [];
  readonly #numbers = new Map<Value, number>();

  get(value: Value): number | undefined {
    return this.#numbers.get(value);
  }

  add(value: Value): number {
    let number = this.#numbers.get(value);
    if (number === undefined) {
      // Two equal arrays would be two values, in silence.
      if (Array.isArray(value) || value === undefined) {
        throw new InputError(`${label(value)} cannot be an item or a colour: use a string or a number`);
      }
      number = this.values.push(value) - 1;
      this.#numbers.set(value, number);
    }
    return number;
  }
}

/**
 * A problem in arrays, from which a native one is made for each call.
 * @internal
 */
export class Draft<Name, Item> {
  readonly names: Name[];
  readonly items = new Numbering<Item>();
  readonly #colourValues = new Numbering<unknown>();
  readonly #bounds: Uint32Array;
  readonly #ends: Uint32Array;
  readonly #entries: Uint32Array;
  readonly #colours: Uint32Array;
  readonly #costs: string | undefined;

  constructor(names: Name[], options: Option<Item>[], declarations: Declarations<Name, Item>) {
    const { primary, secondary, bounds, costs, ...others } = declarations;
    refuseOthers(others);
    this.names = names;
    for (const item of primary ?? []) {
      this.items.add(item);
    }
    const primaries = this.items.values.length;
    const secondaries = Array.from(secondary ?? [], (item) => this.items.add(item));
    const declared = this.items.values.length;
    [this.#ends, this.#entries, this.#colours] = this.#number(options);
    const times = this.#times(bounds);
    this.#bounds = new Uint32Array(2 * this.items.values.length).fill(1);
    for (const [number, range] of times) {
      this.#bounds.set(range, 2 * number);
    }
    for (const number of secondaries) {
      if (number < primaries || times.has(number)) {
        throw new InputError(`item \`${label(this.items.values[number])}\` is both primary and secondary`);
      }
      this.#bounds.fill(UNBOUNDED, 2 * number, 2 * number + 2);
    }
    for (let number = declared; primary !== undefined && number < this.items.values.length; number++) {
      if (!times.has(number)) {
        throw new InputError(`item \`${label(this.items.values[number])}\` is not declared`);
      }
    }
    this.#costs = costs === undefined ? undefined : this.#lines(costs);
    this.#check();
  }

  #number(options: Option<Item>[]): [Uint32Array, Uint32Array, Uint32Array] {
    const ends = new Uint32Array(options.length);
    const entries: number[] = [];
    const coloured: [place: number, colour: number][] = [];
    for (let number = 0; number < options.length; number++) {
      const option = options[number];
      if (isIterable(option) && !(option instanceof Map)) {
        for (const item of option as Iterable<Item>) {
          entries.push(this.items.add(item));
        }
      } else if (typeof option === "object" && option !== null) {
        for (const [item, colour] of option instanceof Map ? option : this.#pairs(option)) {
          if (colour !== null && colour !== undefined) {
            coloured.push([entries.length, this.#colourValues.add(colour) + 1]);
          }
          entries.push(this.items.add(item));
        }
      } else {
        throw new TypeError(`option \`${label(this.names[number])}\` is not a list of items`);
      }
      ends[number] = entries.length;
    }
    const colours = new Uint32Array(coloured.length > 0 ? entries.length : 0);
    for (const [place, colour] of coloured) {
      colours[place] = colour;
    }
    return [ends, Uint32Array.from(entries), colours];
  }

  /** An object's keys are text. One stands for a number if that number is an item already. */
  #pairs<Value>(table: Readonly<Record<string, Value>> | object): [Item, Value][] {
    return Object.entries(table).map(([key, value]) => {
      const number = Number(key) as Item;
      const isNumber = String(number) === key && this.items.get(number) !== undefined;
      return [isNumber ? number : (key as Item), value];
    });
  }

  #times(bounds: Table<Item, Times> = {}): Map<number, [number, number]> {
    const ranges = new Map<number, [number, number]>();
    for (const [item, times] of bounds instanceof Map ? bounds : this.#pairs<Times>(bounds)) {
      const [least, most] = Array.isArray(times) && times.length === 2 ? times : [times, times];
      checkWhole(`the least for item \`${label(item)}\``, least ?? Number.NaN);
      checkWhole(`the most for item \`${label(item)}\``, most === Infinity ? least : (most ?? Number.NaN), least);
      ranges.set(this.items.add(item), [least, Math.min(most, UNBOUNDED)]);
    }
    return ranges;
  }

  #lines(costs: readonly Amount[] | Table<Name, Amount>): string {
    const isList = isIterable(costs) && !(costs instanceof Map);
    const listed = isList ? [...(costs as Amount[])] : inOrder("option", costs as Table<Name, Amount>, this.names);
    if (listed.length !== this.names.length) {
      throw new InputError(`there are ${listed.length} costs for ${this.names.length} options`);
    }
    const line = (cost: Amount | undefined, option: number) => {
      if (cost === undefined) {
        throw new InputError(`option \`${label(this.names[option])}\` has no cost, but others do`);
      }
      return decimal(cost);
    };
    return listed.map(line).join("\n");
  }

  /** Has the native half look for faults. Names cost time, so they go there only to fail again in their words. */
  #check(): void {
    try {
      this.open().free();
    } catch {
      this.open(true).free();
    }
  }

  open(isLabelled = false): Core {
    const core = new Core(this.#bounds);
    try {
      if (isLabelled) {
        core.label(this.names.map(label), this.items.values.map(label), this.#colourValues.values.map(label));
      }
      core.add(this.#ends, this.#entries, this.#colours, this.#costs);
      return core;
    } catch (error) {
      const option = use(core, () => this.names[core.optionCount]);
      throw error instanceof InputError ? new InputError(`option \`${label(option)}\`: ${error.message}`) : error;
    }
  }
}
