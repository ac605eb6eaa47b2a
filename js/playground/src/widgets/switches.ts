// Tick boxes that each stand for one line of a text.

import { html } from "../shared.js";
import { tools } from "./controls.js";
import type { TextEditor } from "./text-editor.js";

/** `lines` has the line for each label. */
export function lineSwitches(editor: TextEditor, lines: Record<string, string>, onChange: () => void) {
  const switches = Object.entries(lines).map(([label, line]) => {
    const box = html("input", { type: "checkbox" });
    box.addEventListener("change", () => {
      const others = editor.text.split("\n").filter((other) => other.trim() !== line);
      const text = others.join("\n").trimEnd();
      editor.text = [text, box.checked && line].flatMap((part) => (part ? `${part}\n` : [])).join("");
      onChange();
    });
    return { box, line, element: html("label", {}, box, label) };
  });
  return {
    element: tools(...switches.map(({ element }) => element)),
    refresh() {
      const present = editor.text.split("\n").map((line) => line.trim());
      for (const { box, line } of switches) box.checked = present.includes(line);
    },
  };
}
