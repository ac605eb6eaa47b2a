// The page that `pavane trace` writes. Its address keeps the step, so that a link can point at one.
import { addressWriter } from "./elements.js";
import { mountTrace } from "./view.js";

const page = JSON.parse(document.getElementById("data").textContent);
document.title = `${page.title} · Pavane`;
document.getElementById("title").textContent = page.title;
document.getElementById("subtitle").textContent =
  page.trace.mode === "cover" ? "Minimum cover by branch and bound" : "Exact cover by Dancing Links";

const addressedStep = () => parseInt(location.hash.slice(1), 10) || 1;
const writeAddress = addressWriter();
const view = mountTrace(document.querySelector("main"), page.trace, {
  step: addressedStep(),
  onStep: (step) => writeAddress(String(step)),
  keyboard: window,
});
addEventListener("hashchange", () => view.goTo(addressedStep()));
