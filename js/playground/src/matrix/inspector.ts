// The name, cost and bounds of the option and the item under the cursor.

import { html } from "../shared.js";
import type { Place } from "../widgets/cell-grid.js";
import { button, labelled, select, tools } from "../widgets/controls.js";
import type { Item, Matrix, Option } from "./model.js";

const KINDS = { once: "exactly once", secondary: "at most once (secondary)", bounded: "within bounds" };
const AMOUNT = "(0|[1-9]\\d{0,8})";

export class Inspector {
  readonly element = html("div", { class: "inspector" });

  /** `onEdit` is told whether a row or a column has gone. */
  constructor(readonly onEdit: (isReshaped: boolean) => void) {}

  show(matrix: Matrix, [row, column]: Place): void {
    const option = matrix.options[row];
    const item = matrix.items[column];
    this.element.replaceChildren(
      ...(option ? [this.#optionTools(matrix, option, row, item)] : []),
      ...(item ? [this.#itemTools(matrix, item, [row, column])] : []),
    );
  }

  /** `apply` takes each valid value as it is typed. `objection` may say why one is not. */
  #field(
    label: string,
    value: string,
    attributes: object,
    apply: (value: string) => void,
    objection = (_: string) => "",
  ) {
    const input = html("input", { value, autocomplete: "off", spellcheck: "false", ...attributes });
    let accepted = value;
    input.addEventListener("input", () => {
      input.setCustomValidity(objection(input.value));
      if (!input.reportValidity()) return;
      accepted = input.value;
      apply(input.value);
      this.onEdit(false);
    });
    input.addEventListener("blur", () => {
      input.value = accepted;
      input.setCustomValidity("");
    });
    return labelled(label, input);
  }

  #optionTools({ options }: Matrix, option: Option, row: number, item: Item | undefined): HTMLElement {
    const rename = (name: string) => {
      option.name = name || undefined;
    };
    const price = (cost: string) => {
      option.cost = cost || "1";
      const isFlat = options.every((other) => (other.cost ?? "1") === "1");
      for (const other of options) other.cost = isFlat ? undefined : (other.cost ?? "1");
    };
    const remove = () => {
      options.splice(row, 1);
      this.onEdit(true);
    };
    const decimal = { class: "short", inputmode: "decimal", placeholder: "1", pattern: "(0|[1-9]\\d*)(\\.\\d*)?" };
    const fields = [
      this.#field("Option", option.name ?? "", { placeholder: `${row + 1}` }, rename),
      this.#field("Cost", option.cost ?? "", decimal, (cost) => price(cost.replace(/\.$/, ""))),
    ];
    if (item?.secondary && option.ones.has(item)) {
      const paint = (colour: string) => option.ones.set(item, colour);
      fields.push(
        this.#field(
          "Colour",
          option.ones.get(item) ?? "",
          { class: "short", placeholder: "none", pattern: "\\S*" },
          paint,
        ),
      );
    }
    return tools(...fields, button("Delete", remove, { "aria-label": "Delete this option" }));
  }

  #itemTools(matrix: Matrix, item: Item, place: Place): HTMLElement {
    const { items, options } = matrix;
    const isTaken = (name: string) => items.some((other) => other !== item && other.name === name);
    const objection = (name: string) => (isTaken(name) ? "Another item has this name." : "");
    const name = this.#field("Item", item.name, { required: true }, (name) => Object.assign(item, { name }), objection);
    const kind = select("Covered", KINDS, (kind) => {
      Object.assign(item, { secondary: kind === "secondary", min: 1, max: kind === "bounded" ? 2 : 1 });
      // Only a secondary item takes colours.
      for (const { ones } of options) if (ones.has(item)) ones.set(item, "");
      this.onEdit(false);
      this.show(matrix, place);
      this.element.querySelector("select")?.focus();
    });
    kind.value = item.secondary ? "secondary" : item.min === 1 && item.max === 1 ? "once" : "bounded";
    const remove = () => {
      items.splice(items.indexOf(item), 1);
      for (const { ones } of options) ones.delete(item);
      this.onEdit(true);
    };
    const bounds = kind.value === "bounded" ? this.#boundFields(item) : [];
    return tools(name, kind, ...bounds, button("Delete", remove, { "aria-label": "Delete this item" }));
  }

  #boundFields(item: Item): HTMLElement[] {
    const whole = { class: "short", inputmode: "numeric", pattern: AMOUNT };
    const setMin = (min: string) => Object.assign(item, { min: Number(min) });
    const setMax = (max: string) => Object.assign(item, { max: max ? Number(max) : null });
    return [
      this.#field("From", `${item.min}`, { ...whole, required: true }, setMin),
      this.#field("To", `${item.max ?? ""}`, { ...whole, placeholder: "any" }, setMax),
    ];
  }
}
