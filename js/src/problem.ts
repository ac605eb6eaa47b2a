import {
  Call,
  checkText,
  checkWhole,
  complete,
  counted,
  type Report,
  refuseOthers,
  type Settings,
  use,
} from "./call.js";
import type { Option, Table } from "./draft.js";
import { type Amount, type Declarations, Draft, decimal, inOrder, isIterable, label, UNBOUNDED } from "./draft.js";
import { InputError } from "./errors.js";
import { Core } from "./native/pavane.js";
import { Solutions } from "./solutions.js";

/** The settings of a search of a `Problem`. */
export interface Search<Name> extends Settings {
  /** Options that every solution must hold. */
  include?: Iterable<Name>;
  /** Options that no solution may hold. */
  exclude?: Iterable<Name>;
}

/** The best solution found, as the command's `--json` gives it. */
export interface Cheapest<Name> {
  /** `"found"` is a solution within `atMost`. After `"limit"` the other fields hold the best so far. */
  status: "optimal" | "found" | "limit" | "none";
  cost: number | null;
  /** No solution costs less; or where the most is sought, none has more. */
  bound: number | null;
  options: Name[] | null;
  /** The weight that the options cover, for a `budget` or a `reach`. */
  covered?: number | null;
}

export interface OptimizeSettings<Name> extends Search<Name> {
  /** End at the first solution that costs no more. */
  atMost?: Amount;
  /** Read costs as values, and find the most. */
  maximize?: boolean;
}

export interface CoverSettings<Name, Item> extends Search<Name> {
  /** End at the first cover that costs no more. */
  atMost?: Amount;
  /** Cover each item at least so many times. */
  demand?: number;
  /** Cover the most weight within this cost. */
  budget?: Amount;
  /** Cover at least this share of the weight: `0.95` or `"95%"`. */
  reach?: number | string;
  /** What items weigh for a `budget` or a `reach`. Others weigh 1. */
  weights?: Table<Item, Amount>;
}

export type Format = "dlx" | "matrix" | "sets" | "lines";

export interface TraceSettings {
  /** Show the search for a minimum cover. */
  cover?: boolean;
  /** The most steps to record: 2,000 by default, and 20,000 at most. */
  steps?: number;
}

/** A problem as plain data. */
export interface Description<Name, Item> {
  /** `max` is `Infinity` where there is no upper bound. A secondary item has 0 and 1. */
  items: { name: Item; secondary: boolean; min: number; max: number }[];
  /** `items` are places in the list above, and `colours` lie beside them as text. A cost is exact, in digits. */
  options: { name: Name; items: number[]; colours: (string | null)[]; cost: string | null }[];
}

type Declared<Name, Item> = Declarations<NoInfer<Name>, NoInfer<Item>>;

/** Makes the native problem, with its names if they are needed. */
type Opener = (isLabelled?: boolean) => Core;

/** Items to cover, and options that cover them. It never changes, and needs no freeing. */
export class Problem<Name = number, Item = unknown> {
  #open: Opener;
  #options: readonly Name[];
  #items: readonly Item[];
  #format: Format | undefined;
  #warnings: readonly string[] = [];
  #numbers: Map<Name, number[]> | undefined;
  #rows: number[][] | undefined;

  /** From each option's name to its items. Items are compared as a `Map` compares keys. */
  constructor(options: ReadonlyMap<Name, Option<Item>>, declarations?: Declared<Name, Item>);
  /** Options that are named 0, 1, 2 and so on. */
  constructor(options: Iterable<Option<Item>>, declarations?: Declared<Name, Item>);
  /** From each option's name to its items. */
  constructor(options: Readonly<Record<Name & string, Option<Item>>>, declarations?: Declared<Name, Item>);
  constructor(options: object, declarations: Declarations<Name, Item> = {}) {
    if (typeof options !== "object" || options === null) {
      throw new TypeError("options are an object, a Map or a list; for a text, use Problem.parse");
    }
    const table = options instanceof Map ? options : isIterable(options) ? [...options] : undefined;
    const names = (table ? [...table.keys()] : Object.keys(options)) as Name[];
    const draft = new Draft<Name, Item>(names, table ? [...table.values()] : Object.values(options), declarations);
    this.#open = (isLabelled) => draft.open(isLabelled);
    this.#options = Object.freeze(draft.names);
    this.#items = Object.freeze(draft.items.values);
  }

  /** Reads the text of a file. Without a `format` its content decides. Options with no names are numbered from 0. */
  static parse(text: string, { format, ...others }: { format?: Format } = {}): Problem<string | number, string> {
    refuseOthers(others);
    checkText("a problem's text", text);
    return Problem.of(() => Core.parse(text, format));
  }

  /** @internal */
  static of(open: Opener, first: Core = open()): Problem<string | number, string> {
    const problem = new Problem<string | number, string>([]);
    use(first, (core) => {
      const [items, options, format, warnings] = core.legend();
      problem.#options = Object.freeze(options ?? Array.from({ length: core.optionCount }, (_, number) => number));
      problem.#items = Object.freeze(items);
      problem.#format = format ?? undefined;
      problem.#warnings = warnings;
    });
    problem.#open = open;
    return problem;
  }

  /** The options' names, in order. */
  get options(): readonly Name[] {
    return this.#options;
  }

  get items(): readonly Item[] {
    return this.#items;
  }

  /** The format that its text was read as. */
  get format(): Format | undefined {
    return this.#format;
  }

  /** What the reader of a text found legal but doubtful. */
  get warnings(): readonly string[] {
    return this.#warnings;
  }

  itemsOf(option: Name): Item[] {
    this.#rows ??= use(this.#open(), rowsOf);
    return this.#rows[this.#number([option], false)[0]].map((item) => this.#items[item]);
  }

  /** All of the problem, with its bounds, colours and costs. */
  describe(): Description<Name, Item> {
    const [rows, [bounds, colours, costs]] = use(this.#open(true), (core) => [rowsOf(core), core.details()] as const);
    const items = this.#items.map((name, item) => {
      const [min, max] = bounds.slice(2 * item, 2 * item + 2);
      if (min === UNBOUNDED) return { name, secondary: true, min: 0, max: 1 };
      return { name, secondary: false, min, max: max === UNBOUNDED ? Infinity : max };
    });
    let entry = 0;
    const options = rows.map((row, option) => ({
      name: this.#options[option],
      items: row,
      colours: row.map(() => colours[entry++] || null),
      cost: costs[option] ?? null,
    }));
    return { items, options };
  }

  /** One solution, or `null` if it is proved that there is none. */
  solve(search: Search<Name> = {}): Name[] | null {
    return this.#named(this.#ask(search, (core, call) => complete(core.solve(call))).options);
  }

  /** Every solution, found as it is asked for. The time limit runs from now. */
  solutions(search: Search<Name> = {}): Solutions<Name> {
    return this.#ask(search, (core, call) => new Solutions(core.solutions(call), call, this.#options));
  }

  /** The number of solutions, exact at any size. With `enumerate`, each one is visited. */
  count({ enumerate = false, ...search }: Search<Name> & { enumerate?: boolean } = {}): bigint {
    return counted(this.#ask(search, (core, call) => core.count(call, enumerate)));
  }

  /** The cheapest solution, with the bound that proves it. A limit gives the best that was found. */
  optimize({ atMost, maximize = false, ...search }: OptimizeSettings<Name> = {}): Cheapest<Name> {
    if (maximize && atMost !== undefined) {
      throw new TypeError("give only one of maximize and atMost");
    }
    return this.#best({ atMost: atMost?.toString(), maximize, weights: [] }, search);
  }

  /** As `optimize`, with overlaps allowed. */
  cover(settings: CoverSettings<Name, Item> = {}): Cheapest<Name> {
    const { atMost, demand = 1, budget, reach, weights, ...search } = settings;
    checkWhole("demand", demand, 1);
    if ([atMost, budget, reach].filter((given) => given !== undefined).length > 1) {
      throw new TypeError("give only one of atMost, budget and reach");
    }
    if (weights !== undefined && budget === undefined && reach === undefined) {
      throw new TypeError("weights go with budget or reach");
    }
    if (typeof reach === "number" && !(reach >= 0 && reach <= 1)) {
      throw new RangeError(`reach is a share from 0 to 1, or a percentage such as "95%", not ${reach}`);
    }
    const wanted = {
      demand,
      atMost: atMost?.toString(),
      maximize: false,
      budget: budget?.toString(),
      // By its digits, since 0.07 * 100 is above 7.
      reach: typeof reach === "number" ? `${reach}e2%` : reach,
      weights: weights ? inOrder("item", weights, this.#items).map((weight) => decimal(weight ?? 1)) : [],
    };
    return this.#best(wanted, search);
  }

  /** The first steps of Dancing Links on this problem, as the playground draws them. Their form may change. */
  trace({ cover = false, steps, ...others }: TraceSettings = {}): unknown {
    refuseOthers(others);
    checkWhole("steps", steps, 1);
    return use(this.#open(true), (core) => core.trace(cover, steps));
  }

  #best(wanted: object, search: Search<Name>): Cheapest<Name> {
    const { status, cost, bound, covered, options }: Report = this.#ask(search, (core, call) =>
      core.answer(call, wanted),
    );
    const number = (amount: string | null) => (amount === null ? null : Number(amount));
    return {
      status: status as Cheapest<Name>["status"],
      cost: number(cost),
      bound: number(bound),
      options: this.#named(options),
      ...(covered !== undefined && { covered: number(covered) }),
    };
  }

  #ask<T>({ include, exclude, ...settings }: Search<Name>, job: (core: Core, call: Call) => T): T {
    const call = new Call(settings);
    if (include !== undefined || exclude !== undefined) {
      call.include = Uint32Array.from(this.#number(include ?? [], false));
      call.exclude = Uint32Array.from(this.#number(exclude ?? [], true));
    }
    return call.run(() => use(this.#open(), (core) => job(core, call)));
  }

  #named(numbers: number[] | null | undefined): Name[] | null {
    return numbers ? numbers.map((number) => this.#options[number - 1]) : null;
  }

  /** A file may give several options one name. */
  #number(names: Iterable<Name>, takesNamesakes: boolean): number[] {
    if (typeof names === "string") {
      throw new TypeError(`give options as a list, such as ${JSON.stringify([names])}`);
    }
    if (this.#numbers === undefined) {
      this.#numbers = new Map();
      for (const [number, name] of this.#options.entries()) {
        this.#numbers.get(name)?.push(number) ?? this.#numbers.set(name, [number]);
      }
    }
    return [...names].flatMap((name) => {
      const numbers = this.#numbers?.get(name) ?? [];
      if (numbers.length === 0 || (numbers.length > 1 && !takesNamesakes)) {
        throw new InputError(
          `${numbers.length === 0 ? "no option is" : "several options are"} called \`${label(name)}\``,
        );
      }
      return numbers;
    });
  }
}

function rowsOf(core: Core): number[][] {
  const flat = core.rows();
  const rows = [];
  for (let start = 1; start <= flat.length; start += flat[start - 1] + 1) {
    rows.push(Array.from(flat.subarray(start, start + flat[start - 1])));
  }
  return rows;
}
