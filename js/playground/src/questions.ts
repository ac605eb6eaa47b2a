// The questions that more than one kind of problem takes.

import type { Action, Desk } from "./desk.js";
import type { MatrixSource, PackingSource, Source } from "./source.js";
import { button } from "./widgets/controls.js";
import { counted } from "./words.js";
import type { Solution } from "./worker/messages.js";

const MOST_LISTED = 100;
export const NO_SOLUTION = "There is no solution: the search ruled out every possibility.";

/** An editor that shows a solution as its parts. */
export interface Display {
  readonly source: MatrixSource | PackingSource;
  /** What a solution is made of, such as "piece". */
  readonly partNoun: string;
  show(solution: Solution): void;
}

export function countAction(desk: Desk, editor: { readonly source: Source }, distinct = false): Action {
  return {
    label: distinct ? "Count distinct" : "Count",
    title: distinct ? "Count up to turns and reflections of the board" : "Count all solutions",
    async run() {
      const count = await desk.run("Counting", "count", { source: editor.source, distinct });
      if (count === undefined) return;
      const solutions = counted(count, distinct ? "distinct solution" : "solution");
      if (count === 0n) desk.status.say("none", NO_SOLUTION);
      else desk.status.say("good", `There ${count === 1n ? "is" : "are"} exactly ${solutions}.`);
    },
  };
}

export function watchAction(desk: Desk, isCover = false): Action {
  return {
    label: isCover ? "Watch cover" : "Watch",
    title: isCover ? "Step through the search for the cheapest cover" : "Step through Dancing Links",
    run: () => desk.frame.watch(isCover),
  };
}

export function solveAction(desk: Desk, display: Display): Action {
  return {
    label: "Solve",
    title: "Find one solution (Ctrl+Enter)",
    async run() {
      const solution = await desk.run("Solving", "solve", display.source);
      if (solution === null) desk.status.say("none", NO_SOLUTION);
      if (!solution) return;
      display.show(solution);
      desk.status.say("good", `Found a solution with ${counted(solution.parts.length, display.partNoun)}.`);
    },
  };
}

/** Gives a solution away one part at a time. */
export function hintAction(desk: Desk, display: Display): Action {
  return {
    label: "Hint",
    title: `Show one ${display.partNoun} of a solution`,
    async run() {
      const solution = await desk.run("Looking for a hint", "solve", display.source);
      if (solution === null) desk.status.say("none", NO_SOLUTION);
      if (!solution) return;
      let shown = 0;
      const more = button("One more", () => reveal());
      const reveal = () => {
        const parts = solution.parts.slice(0, ++shown);
        const isAll = parts.length === solution.parts.length;
        const last = parts.at(-1);
        const hint = last ? `A solution has ${display.partNoun} ${last.name}: ${last.detail}.` : "Nothing is needed.";
        display.show({ parts });
        desk.status.say("good", isAll ? `${hint} That completes it.` : hint, ...(isAll ? [] : [more]));
      };
      reveal();
    },
  };
}

export function listAction(desk: Desk, display: Display): Action {
  return {
    label: "List",
    title: `Page through the first ${MOST_LISTED} solutions`,
    async run() {
      const found: Solution[] = [];
      const browse = (tone: "good" | "stopped", say: (place: string) => string) => {
        let place = 0;
        const turn = (by: number) => {
          place = (place + by + found.length) % found.length;
          display.show(found[place]);
          desk.status.say(tone, say(`Solution ${place + 1} of`), ...(found.length > 1 ? buttons : []));
        };
        const buttons = [button("Previous", () => turn(-1)), button("Next", () => turn(1))];
        turn(0);
      };
      const onStop = (why: string) => {
        if (!found.length) desk.status.say("stopped", `${why} Whether there is a solution is not known.`);
        else browse("stopped", (place) => `${why} ${place} the ${found.length} found so far; there may be more.`);
      };
      const input = { source: display.source, most: MOST_LISTED };
      const isAll = await desk.run("Listing", "list", input, { onFound: (one) => found.push(one), onStop });
      if (isAll === undefined) return;
      if (!found.length) desk.status.say("none", NO_SOLUTION);
      else browse("good", (place) => `${place} ${isAll ? found.length : `the first ${found.length}; there are more`}.`);
    },
  };
}
