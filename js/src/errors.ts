/** Input that cannot be used. */
export class InputError extends Error {
  override readonly name = "InputError";
  /** The line of the text that is at fault, from 1, if one is. */
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

/** A search was stopped before it had its answer. That says nothing about whether there is a solution. */
export class LimitError extends Error {
  override readonly name = "LimitError";
  /** `"limit"` for time or memory, and `"interrupted"` where `progress` returned `false`. */
  readonly status: "limit" | "interrupted";
  /** For a count, the solutions counted so far. */
  readonly partial: bigint | undefined;

  constructor(message: string, status: "limit" | "interrupted", partial?: bigint) {
    super(message);
    this.status = status;
    this.partial = partial;
  }
}
