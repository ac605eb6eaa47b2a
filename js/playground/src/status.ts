// The line that says what is running, or how it ended.

import type { Progress } from "pavane/core";
import { html } from "./shared.js";
import { button } from "./widgets/controls.js";
import { counted } from "./words.js";

/** `none` is only for a proof that there is no solution, and `stopped` for a search that has no answer. */
export type Tone = "plain" | "busy" | "good" | "none" | "stopped" | "error";

export class Status {
  readonly #verdict = html("span", { id: "verdict", role: "status" });
  readonly #figures = html("span", { id: "figures" });
  readonly #buttons = html("span", { class: "buttons" });
  readonly element = html("div", { id: "status" }, html("p", {}, this.#verdict, this.#figures), this.#buttons);
  /** Where the focus goes when the button that has it is taken away. */
  #opener: Element | null = null;
  #bar: HTMLProgressElement | undefined;

  say(tone: Tone, text: string, ...buttons: Node[]): void {
    const hadFocus = this.#buttons.contains(document.activeElement);
    if (!hadFocus) this.#opener = document.activeElement;
    this.element.className = tone;
    this.#verdict.textContent = text;
    this.#figures.textContent = "";
    const focused = document.activeElement;
    this.#buttons.replaceChildren(...buttons);
    const next = this.#buttons.contains(focused) ? focused : this.#opener;
    if (hadFocus && next instanceof HTMLElement) next.focus({ preventScroll: true });
  }

  begin(doing: string, stop: () => void): void {
    this.#bar = html("progress", { "aria-label": doing });
    this.say("busy", `${doing}…`, this.#bar, button("Stop", stop, { id: "stop", title: "Stop (Escape)" }));
  }

  advance({ elapsed, nodes, solutions, fraction, cost, bound }: Progress): void {
    const figures = [
      `${elapsed.toFixed(1)} s`,
      nodes > 0 && counted(nodes, "node"),
      solutions > 0 && `${counted(solutions, "solution")} so far`,
      cost !== undefined && `best ${cost}`,
      bound !== undefined && `bound ${bound}`,
    ];
    this.#figures.textContent = figures.filter(Boolean).join(" · ");
    if (fraction === undefined) this.#bar?.removeAttribute("value");
    else this.#bar?.setAttribute("value", String(fraction));
  }
}
