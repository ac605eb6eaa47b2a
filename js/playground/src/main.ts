// The page: three editors, their examples and undo lists, the view of a search, and the address.

import { AddressError, addressOf, readAddress, type Watching } from "./address.js";
import { Desk, type Editor } from "./desk.js";
import { EXAMPLES } from "./examples.js";
import { fileControls } from "./files.js";
import { History } from "./history.js";
import { MatrixEditor } from "./matrix/editor.js";
import { PackingEditor } from "./packing/editor.js";
import { addressWriter, html, mountTrace } from "./shared.js";
import type { Source } from "./source.js";
import { SudokuEditor } from "./sudoku/editor.js";
import { button, Choice, menu, tools } from "./widgets/controls.js";

type Kind = Source["kind"];

const desk: Desk = new Desk({ edited, watch: (isCover) => watch({ isCover, step: 1 }), editor });
const editors: Record<Kind, Editor> = {
  matrix: new MatrixEditor(desk),
  sudoku: new SudokuEditor(desk),
  packing: new PackingEditor(desk),
};
const historyOf = (kind: Kind) => new History(Object.values(EXAMPLES[kind])[0]);
const histories = { matrix: historyOf("matrix"), sudoku: historyOf("sudoku"), packing: historyOf("packing") };
const tabs = new Choice<Kind>("Kind of problem", { matrix: "Matrix", sudoku: "Sudoku", packing: "Packing" }, () => {
  showEditor();
  keepAddress();
});
const undo = button("Undo", () => travel(-1), { title: "Undo (Ctrl+Z)" });
const redo = button("Redo", () => travel(1), { title: "Redo (Ctrl+Shift+Z)" });
const examples = html("span");
const actions = tools();
const tooLarge = html(
  "p",
  { class: "notice", hidden: true },
  "This problem is too large for the address. Save it to keep it.",
);
const stage = html("div");
const workbench = html(
  "div",
  { id: "workbench" },
  html("div", { id: "menu" }, tools(tabs.element, examples), tools(undo, redo, ...fileControls(desk))),
  html("div", { id: "bar" }, actions, desk.status.element),
  tooLarge,
  stage,
);
const back = button("← Back to the problem", leaveTrace);
const theatre = html("div", { id: "theatre", hidden: true }, tools(back));
const writeAddress = addressWriter();
let view: ReturnType<typeof mountTrace> | undefined;
let asker: Element | null = null;

function editor(): Editor {
  return editors[tabs.value];
}

function keepAddress(watching?: Watching): void {
  const address = addressOf(editor().source, watching);
  tooLarge.hidden = address !== undefined;
  writeAddress(address ?? "");
}

function markHistory(): void {
  undo.ariaDisabled = String(!histories[tabs.value].canMove(-1));
  redo.ariaDisabled = String(!histories[tabs.value].canMove(1));
}

function edited(run?: string): void {
  histories[tabs.value].record(editor().source, run);
  markHistory();
  desk.reset();
  keepAddress();
}

/** Shows the present version of the problem. */
function restore(): void {
  editor().source = histories[tabs.value].current;
  markHistory();
  desk.reset();
}

function travel(by: number): void {
  if (!histories[tabs.value].canMove(by)) return;
  histories[tabs.value].move(by);
  restore();
  keepAddress();
}

function showEditor(): void {
  const named = EXAMPLES[tabs.value];
  const pick = (name: string) => {
    editor().source = named[name];
    edited();
  };
  examples.replaceChildren(menu("Examples", Object.keys(named), pick));
  const buttons = editor().actions.map(({ label, title, run }) => button(label, run, { title }));
  buttons[0].className = "primary";
  actions.replaceChildren(...buttons, desk.timeLimit);
  stage.replaceChildren(editor().element);
  restore();
}

async function watch({ isCover, step }: Watching): Promise<void> {
  asker = document.activeElement;
  const trace = await desk.run("Recording the search", "trace", { source: editor().source, isCover });
  if (!trace) return;
  desk.reset();
  workbench.hidden = true;
  theatre.hidden = false;
  view = mountTrace(theatre, trace, { step, onStep: (step) => keepAddress({ isCover, step }) });
  view.root.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function closeTrace(): void {
  view?.remove();
  view = undefined;
  theatre.hidden = true;
  workbench.hidden = false;
}

function leaveTrace(): void {
  closeTrace();
  keepAddress();
  if (asker instanceof HTMLElement) asker.focus();
}

function followAddress(): void {
  closeTrace();
  try {
    const { source, watching } = location.hash.length > 1 ? readAddress(location.hash.slice(1)) : {};
    if (source) {
      tabs.value = source.kind;
      histories[source.kind].record(source);
    }
    showEditor();
    if (watching) watch(watching);
  } catch (error) {
    if (!(error instanceof AddressError)) throw error;
    showEditor();
    desk.status.say("error", `The address could not be opened: ${error.message}. What is below is not from it.`);
  }
}

addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("textarea, input:not([type=checkbox])");
  const command = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : undefined;
  if (event.key === "Escape") (view ? leaveTrace : () => desk.stop())();
  else if (command === "enter" && !view) editor().actions[0].run();
  else if (command === "z" && !view && !isTyping) travel(event.shiftKey ? 1 : -1);
  else return;
  event.preventDefault();
});
document.querySelector("main")?.append(workbench, theatre);
followAddress();
