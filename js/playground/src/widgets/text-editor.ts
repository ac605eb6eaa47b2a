// A text with line numbers, which marks the line of an error.

import { html } from "../shared.js";
import { sentence } from "../words.js";
import type { Fault } from "../worker/messages.js";

export class TextEditor {
  readonly element: HTMLElement;
  readonly #area: HTMLTextAreaElement;
  readonly #numbers = html("pre", { class: "numbers" });
  readonly #band = html("div", { class: "band", hidden: true });
  readonly #backdrop = html("div", { class: "backdrop", "aria-hidden": "true" }, this.#band, this.#numbers);
  readonly #message: HTMLElement;

  constructor(id: string, label: string, onInput?: () => void, placeholder = "") {
    const plain = { wrap: "off", spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
    this.#area = html("textarea", {
      id,
      placeholder,
      "aria-label": label,
      "aria-describedby": `${id}-fault`,
      ...plain,
    });
    this.#message = html("p", { id: `${id}-fault`, class: "fault", "aria-live": "polite" });
    this.#area.addEventListener("input", () => {
      this.#number();
      onInput?.();
    });
    this.#area.addEventListener("scroll", () => {
      this.#backdrop.style.translate = `0 ${-this.#area.scrollTop}px`;
    });
    const box = html("div", { class: "box" }, this.#backdrop, this.#area);
    this.element = html("div", { class: "text-editor" }, box, this.#message);
    this.#number();
  }

  get text(): string {
    return this.#area.value;
  }

  set text(text: string) {
    this.#area.value = text;
    this.#number();
  }

  #number(): void {
    const lines = this.text.split("\n").length;
    this.#numbers.textContent = Array.from({ length: lines }, (_, line) => line + 1).join("\n");
    this.element.style.setProperty("--digits", String(Math.max(2, String(lines).length)));
  }

  showFault(fault: Fault | undefined): void {
    this.#message.textContent = fault ? sentence(fault.message) : "";
    this.#area.ariaInvalid = String(fault !== undefined);
    this.#band.hidden = fault?.line === undefined;
    this.#band.style.setProperty("--line", String(fault?.line ?? 0));
  }

  goToLine(line: number): void {
    const lines = this.text.split("\n");
    const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
    this.#area.focus();
    this.#area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    const height = Number.parseFloat(getComputedStyle(this.#area).lineHeight);
    this.#area.scrollTo(0, line * height - this.#area.clientHeight / 2);
  }
}
