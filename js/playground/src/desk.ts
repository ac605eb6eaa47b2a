// What the three editors share: running a job, reading the problem as it is typed, and saying how either ended.

import type { Progress } from "pavane/core";
import { Runner } from "./runner.js";
import type { Source } from "./source.js";
import { Status } from "./status.js";
import { button, select } from "./widgets/controls.js";
import { counted, sentence } from "./words.js";
import type { Fault, Input, JobName, Outcome, Output, Solution } from "./worker/messages.js";

/** The text is read once typing has paused for so long. */
const READ_PAUSE_MS = 120;

export interface Action {
  label: string;
  title: string;
  run(): unknown;
}

/** An editor for one kind of problem. */
export interface Editor<Kind extends Source = Source> {
  readonly element: HTMLElement;
  readonly actions: Action[];
  /** Setting it shows that problem. */
  source: Kind;
  clearResult(): void;
  /** Puts the cursor on a line of its text. */
  goToLine(line: number): void;
  openFile(text: string): void;
  toFile(): { name: string; text: string };
}

/** What an editor asks of the page round it. */
export interface Frame {
  /** The user has changed the problem. Changes of one `run`, such as typing, are undone together. */
  edited(run?: string): void;
  watch(isCover: boolean): void;
  editor(): Editor;
}

interface Extras {
  onFound?(solution: Solution): void;
  /** Says what a stopped job has found, in place of the usual words. */
  onStop?(why: string): void;
  onFault?(fault: Fault): void;
}

export class Desk {
  readonly status = new Status();
  readonly timeLimit = select("Time limit", { "": "No time limit", 1: "1 second", 10: "10 seconds", 60: "1 minute" });
  readonly #solver = new Runner();
  readonly #reader = new Runner();
  #runs = 0;
  #reads = 0;

  constructor(readonly frame: Frame) {}

  /** The job's result. It is undefined if there is none, and the status line then says why. */
  async run<Name extends JobName>(doing: string, name: Name, input: Input<Name>, extras: Extras = {}) {
    const run = ++this.#runs;
    let latest: Progress | undefined;
    const onProgress = (progress: Progress) => {
      latest = progress;
      this.status.advance(progress);
    };
    this.frame.editor().clearResult();
    this.status.begin(doing, () => this.stop());
    const timeLimit = Number(this.timeLimit.value) || undefined;
    const outcome = await this.#solver.run(name, input, { timeLimit, onProgress, onFound: extras.onFound });
    if (run !== this.#runs) return undefined;
    if (outcome.status === "done") return outcome.value;
    if (outcome.status !== "stopped") {
      this.#refuse(outcome, extras.onFault);
      return undefined;
    }
    const why = sentence(outcome.cause ?? "stopped");
    if (extras.onStop) extras.onStop(why);
    else this.status.say("stopped", `${why} ${soFar(outcome.partial, latest)}`);
    return undefined;
  }

  #refuse(fault: Fault & { status: string }, onFault?: (fault: Fault) => void): void {
    const { status, message, line } = fault;
    const jump = line && !onFault ? [button(`Go to line ${line}`, () => this.frame.editor().goToLine(line))] : [];
    const text = status === "failed" ? `The solver failed, so there is no answer: ${message}` : sentence(message);
    this.status.say("error", text, ...jump);
    onFault?.(fault);
  }

  stop(): void {
    this.#solver.stop();
  }

  /** Drops the running job and its result, since the problem is no longer the one that was asked about. */
  reset(): void {
    this.#runs += 1;
    this.#solver.stop();
    this.frame.editor().clearResult();
    this.status.say("plain", "");
  }

  /** Reads the problem beside any running job. Only the latest reading is heard. */
  read<Name extends JobName>(name: Name, input: Input<Name>, hear: (outcome: Outcome<Output<Name>>) => void): void {
    const read = ++this.#reads;
    setTimeout(async () => {
      if (read !== this.#reads) return;
      const outcome = await this.#reader.run(name, input);
      if (read === this.#reads) hear(outcome);
    }, READ_PAUSE_MS);
  }
}

function soFar(partial: bigint | undefined, progress: Progress | undefined): string {
  const unknown = "The search did not finish, so the answer is not known.";
  if (partial) return `${unknown} There are at least ${counted(partial, "solution")}.`;
  if (progress?.cost !== undefined) return `${unknown} The best cost so far was ${progress.cost}.`;
  return progress?.solutions ? `${unknown} It had seen ${counted(progress.solutions, "solution")}.` : unknown;
}

/** The fault that a reading ended in, if any. */
export function faultOf(outcome: Outcome<unknown>): Fault | undefined {
  if (outcome.status === "stopped") return { message: `this could not be read: ${outcome.cause}` };
  return outcome.status === "done" ? undefined : outcome;
}
