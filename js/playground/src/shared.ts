// What the playground takes from the trace page.

export { addressWriter, html, svg } from "../../../crates/pavane/src/trace/page/elements.js";
export { shortLabels } from "../../../crates/pavane/src/trace/page/labels.js";
export { mountTrace } from "../../../crates/pavane/src/trace/page/view.js";
