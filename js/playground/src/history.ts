// Undo and redo for one editor.

import type { Source } from "./source.js";

const MOST_VERSIONS = 200;
/** Changes of one run that are further apart are undone one by one. */
const RUN_PAUSE_MS = 1500;

export class History {
  #versions: Source[];
  #place = 0;
  #last: { run: string | undefined; time: number } | undefined;

  constructor(first: Source) {
    this.#versions = [first];
  }

  get current(): Source {
    return this.#versions[this.#place];
  }

  record(source: Source, run?: string): void {
    const time = performance.now();
    const goesOn = run !== undefined && run === this.#last?.run && time - this.#last.time < RUN_PAUSE_MS;
    this.#versions = [...this.#versions.slice(0, this.#place + Number(!goesOn)), source].slice(-MOST_VERSIONS);
    this.#place = this.#versions.length - 1;
    this.#last = { run, time };
  }

  /** `by` is -1 to undo and 1 to redo. */
  canMove(by: number): boolean {
    return this.#versions[this.#place + by] !== undefined;
  }

  move(by: number): void {
    this.#place += by;
    this.#last = undefined;
  }
}
