// Opening, saving and linking to the problem.

import { addressOf } from "./address.js";
import type { Desk } from "./desk.js";
import { html } from "./shared.js";
import { button } from "./widgets/controls.js";

/** A text box grows slow with more. */
const LARGEST_FILE_MB = 2;

async function open(desk: Desk, file: File): Promise<void> {
  if (file.size > LARGEST_FILE_MB * 1e6) {
    desk.status.say("error", `${file.name} is over ${LARGEST_FILE_MB} MB. The pavane command reads files of any size.`);
    return;
  }
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    desk.status.say("error", `${file.name} is not UTF-8 text. Unzip it, or save it as UTF-8.`);
    return;
  }
  desk.frame.editor().openFile(text);
}

function save(desk: Desk): void {
  const { name, text } = desk.frame.editor().toFile();
  html("a", {
    download: name,
    href: `data:text/plain;charset=utf-8,${encodeURIComponent(text.toWellFormed())}`,
  }).click();
}

async function copyLink(desk: Desk): Promise<void> {
  const address = addressOf(desk.frame.editor().source);
  if (address === undefined) {
    desk.status.say("error", "This problem is too large for a link. Save it as a file.");
    return;
  }
  try {
    await navigator.clipboard.writeText(new URL(`#${address}`, location.href).href);
    desk.status.say("plain", "The link is copied. It carries the whole problem.");
  } catch {
    desk.status.say("error", "The browser refused to copy. The address bar has the same link.");
  }
}

export function fileControls(desk: Desk): HTMLElement[] {
  const picker = html("input", { type: "file", hidden: true });
  picker.addEventListener("change", async () => {
    if (picker.files?.length) await open(desk, picker.files[0]);
    picker.value = "";
  });
  return [
    picker,
    button("Open", () => picker.click(), { title: "Open a file" }),
    button("Save", () => save(desk), { title: "Save a file that the pavane command reads" }),
    button("Copy link", () => copyLink(desk)),
  ];
}
