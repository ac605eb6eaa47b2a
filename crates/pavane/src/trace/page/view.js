// The view of a search, which both the trace page and the playground mount.
import { html } from "./elements.js";
import { growTree } from "./history.js";
import { labelsOf } from "./labels.js";
import { drawLinks } from "./links.js";
import { drawMatrices } from "./matrix.js";
import { startPlayer } from "./player.js";
import { sceneAt } from "./scene.js";
import { drawTree } from "./tree.js";

const KINDS = { aside: "set aside", dead: "dead end" };
/** Panels of less width take shorter labels. */
const NARROW_PANEL = 460;

const iconButton = (id, label, key, path) =>
  `<button id="${id}" aria-label="${label}" title="${label} (${key})"><svg viewBox="0 0 16 16"><path d="${path}"/></svg></button>`;
const frameFor = (id, label) => `<div class="frame" id="${id}" tabindex="0" role="group" aria-label="${label}"></div>`;

// Nothing from a problem goes in here.
const MARKUP = `
<div id="notices" role="note"></div>
<nav aria-label="Steps">
  <div id="controls">
    ${iconButton("first", "First step", "Home", "M3 3h2v10H3zM13 3v10L6 8z")}
    ${iconButton("back", "Back", "left arrow", "M10 2.5 4.5 8l5.5 5.5 1.4-1.4L7.3 8l4.1-4.1z")}
    <button id="play" class="primary" title="Play or pause (space)">Play</button>
    ${iconButton("forward", "Forward", "right arrow", "M6 2.5 11.5 8 6 13.5l-1.4-1.4L8.7 8 4.6 3.9z")}
    ${iconButton("last", "Last step", "End", "M11 3h2v10h-2zM3 3v10l7-5z")}
    <button id="solution" title="Next solution (N)"><span class="star" aria-hidden="true">★</span> Next solution</button>
    <input id="slider" type="range" min="0" value="0" aria-label="Step">
    <span id="counter"></span>
    <div id="speed" class="choices" role="group" aria-label="Speed">
      <button value="1600" aria-pressed="false">Slow</button>
      <button value="700" aria-pressed="true">Brisk</button>
      <button value="100" aria-pressed="false">Fast</button>
    </div>
  </div>
  <p id="story" aria-live="polite"><span id="kind"></span><span id="sentence"></span></p>
</nav>
<div class="panels">
  <section class="card">
    <h2>The matrix <span id="share"></span></h2>
    ${frameFor("matrix", "The matrix")}
    <ul class="legend">
      <li class="chosen">▶ chosen option</li>
      <li class="covered">▨ items that it covers</li>
      <li class="clash">✕ options that clash</li>
      <li>✓ chosen before</li>
      <li>– set aside</li>
      <li class="back">↩ comes back</li>
    </ul>
    <ul id="rules"></ul>
  </section>
  <section class="card">
    <h2>What is left <span id="remaining"></span></h2>
    ${frameFor("left", "The matrix that is left")}
    <p class="legend" id="partial"></p>
  </section>
  <section class="card">
    <h2>The links</h2>
    ${frameFor("links", "The links")}
    <ul class="legend">
      <li>■ linked</li>
      <li>⬚ unlinked</li>
      <li class="fresh">➜ just changed</li>
      <li>lists wrap round</li>
      <li id="skips">links skip the nodes that are not drawn</li>
    </ul>
  </section>
  <section class="card">
    <h2>The search tree</h2>
    ${frameFor("tree", "The search tree")}
    <ul class="legend">
      <li class="star">★ solution</li>
      <li>✕ dead end</li>
      <li id="cuts">≥ the bound that cut it</li>
      <li>click a node to go there</li>
    </ul>
  </section>
</div>
<p class="keys">Keys: ← → step, space plays, N goes to the next solution, Home and End.</p>`;

/**
 * Shows the data of `Trace::to_json` at the end of `parent`. Steps count from 1.
 * @param {HTMLElement} parent
 * @param {any} trace
 * @param {{step: number, onStep: (step: number) => void, keyboard?: EventTarget}} settings
 *   Keys are heard on `keyboard`, or else within the view.
 */
export function mountTrace(parent, trace, { step, onStep, keyboard }) {
  const root = parent.appendChild(html("div", { class: "trace", tabindex: -1 }));
  root.innerHTML = MARKUP;
  /** @type {Record<string, any>} */
  const parts = Object.fromEntries([...root.querySelectorAll("[id]")].map((element) => [element.id, element]));
  parts.notices.append(...trace.notices.map((notice) => html("p", { class: "notice" }, notice)));
  parts.cuts.hidden = trace.mode !== "cover";
  const mostRows = trace.parts.reduce((most, { options }) => Math.max(most, options.length), 0);
  root.style.setProperty("--rows", mostRows);
  const tree = growTree(trace);
  const isNarrow = () => parts.matrix.clientWidth < NARROW_PANEL;
  let labels = labelsOf(trace, isNarrow());

  function show(index) {
    const scene = sceneAt(trace, tree, labels, index);
    const { kind, text } = scene.step;
    Object.assign(parts.kind, { className: kind, textContent: KINDS[kind] ?? kind });
    parts.sentence.textContent = text;
    parts.skips.hidden = scene.isWhole;
    drawMatrices(parts, scene);
    drawLinks(parts.links, scene);
    drawTree(parts.tree, scene, player.goTo);
    onStep(index + 1);
  }

  const player = startPlayer({ root, parts, steps: trace.steps, keyboard: keyboard ?? root, show });
  player.goTo(step - 1);
  // A phone's height changes as it scrolls, and only the width needs a new drawing.
  let width = root.clientWidth;
  const resizing = new ResizeObserver(() => {
    if (width === root.clientWidth) return;
    width = root.clientWidth;
    labels = labelsOf(trace, isNarrow());
    requestAnimationFrame(player.redraw);
  });
  resizing.observe(root);
  return {
    root,
    goTo: (/** @type {number} */ step) => player.goTo(step - 1),
    remove() {
      player.pause();
      resizing.disconnect();
      root.remove();
    },
  };
}
