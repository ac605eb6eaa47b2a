import type { Call } from "./call.js";
import type { Solutions as Search } from "./native/pavane.js";

const NONE = new Uint32Array();

/**
 * Solutions, found as they are asked for. A limit throws a `LimitError` once those before it are handed out.
 * Leaving a `for` loop, or `return()`, frees the search at once; otherwise the garbage collector does.
 */
export class Solutions<Name> implements IterableIterator<Name[]> {
  #search: Search | undefined;
  readonly #call: Call;
  readonly #names: readonly Name[];
  /** Each solution as its length and then its options. */
  #batch: Uint32Array = NONE;
  #next = 0;

  /** @internal */
  constructor(search: Search, call: Call, names: readonly Name[]) {
    this.#search = search;
    this.#call = call;
    // V8 reads a frozen array several times more slowly.
    this.#names = [...names];
  }

  [Symbol.iterator](): this {
    return this;
  }

  // Written out, since a generator takes longer to resume than a solution takes to find.
  next(): IteratorResult<Name[], undefined> {
    if (this.#next === this.#batch.length && !this.#refill()) {
      return this.return();
    }
    const batch = this.#batch;
    const names = this.#names;
    const first = this.#next + 1;
    const length = batch[first - 1];
    const solution = new Array<Name>(length);
    for (let place = 0; place < length; place++) {
      solution[place] = names[batch[first + place]];
    }
    this.#next = first + length;
    return { done: false, value: solution };
  }

  return(): IteratorResult<Name[], undefined> {
    this.#search?.free();
    this.#search = undefined;
    this.#batch = NONE;
    this.#next = 0;
    return { done: true, value: undefined };
  }

  #refill(): boolean {
    try {
      this.#batch = this.#call.run(() => this.#search?.batch() ?? NONE);
    } catch (error) {
      this.return();
      throw error;
    }
    this.#next = 0;
    return this.#batch.length > 0;
  }
}

// As a generator does, so that `take`, `map` and `toArray` are there wherever the engine has them.
Object.setPrototypeOf(Solutions.prototype, Object.getPrototypeOf(Object.getPrototypeOf([].values())));
