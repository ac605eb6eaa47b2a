import { html } from "../shared.js";

export function button(label: string, click: () => unknown, attributes = {}): HTMLButtonElement {
  return html("button", { type: "button", click, ...attributes }, label);
}

/** `choices` has the text of each value. The empty value comes first. */
export function select(label: string, choices: Record<string, string>, change?: (value: string) => void) {
  const entries = Object.entries(choices).sort(([a], [b]) => Number(b === "") - Number(a === ""));
  const list = html(
    "select",
    { "aria-label": label },
    ...entries.map(([value, text]) => html("option", { value }, text)),
  );
  list.addEventListener("change", () => change?.(list.value));
  return list;
}

/** A list that does something, and then shows its title again. */
export function menu(title: string, names: string[], pick: (name: string) => void): HTMLSelectElement {
  const list = select(title, { "": title, ...Object.fromEntries(names.map((name) => [name, name])) }, (name) => {
    list.value = "";
    if (name) pick(name);
  });
  return list;
}

export function labelled(label: string, control: HTMLElement): HTMLLabelElement {
  return html("label", {}, label, control);
}

export function tools(...controls: Node[]): HTMLElement {
  return html("div", { class: "tools" }, ...controls);
}

export function card(title: string, ...content: Node[]): HTMLElement {
  return html("section", { class: "card" }, html("h2", {}, title), ...content);
}

export function help(text: string): HTMLElement {
  return html("p", { class: "help" }, text);
}

/** Buttons of which one is down. */
export class Choice<Value extends string> {
  readonly element: HTMLElement;
  #value: Value;

  constructor(label: string, choices: Record<Value, string>, change?: (value: Value) => void) {
    const values = Object.keys(choices) as Value[];
    const pick = (value: Value) => {
      this.value = value;
      change?.(value);
    };
    const buttons = values.map((value) => button(choices[value], () => pick(value), { value }));
    this.element = html("div", { class: "choices", role: "group", "aria-label": label }, ...buttons);
    this.#value = values[0];
    this.value = values[0];
  }

  get value(): Value {
    return this.#value;
  }

  set value(value: Value) {
    this.#value = value;
    for (const other of this.element.querySelectorAll("button")) other.ariaPressed = String(other.value === value);
  }
}
