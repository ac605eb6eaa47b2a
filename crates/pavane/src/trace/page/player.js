// Buttons, slider and keys. The address keeps the step, so that a link can point at one.
const KINDS = { aside: "set aside", dead: "dead end" };
const LAST = steps.length - 1;
let current = 0;
let timer = null;

function show(index) {
  current = Math.max(0, Math.min(LAST, index));
  const scene = sceneAt(current);
  const { kind, text } = scene.step;
  Object.assign(byId("kind"), { className: kind, textContent: KINDS[kind] ?? kind });
  byId("sentence").textContent = text;
  byId("counter").textContent = `${current + 1} / ${steps.length}`;
  byId("slider").value = current;
  byId("first").disabled = byId("back").disabled = current === 0;
  byId("last").disabled = byId("forward").disabled = current === LAST;
  drawMatrices(scene);
  drawLinks(scene);
  drawTree(scene, goTo);
}

function pause() {
  timer = clearTimeout(timer);
  byId("play").textContent = "Play";
}

function goTo(index) {
  pause();
  show(index);
  history.replaceState(null, "", `#${current + 1}`);
}

function play() {
  show(current === LAST ? 0 : current + 1);
  byId("play").textContent = "Pause";
  if (current === LAST) pause();
  else timer = setTimeout(play, byId("speed").value);
}

const actions = {
  first: () => goTo(0),
  back: () => goTo(current - 1),
  play: () => (timer ? goTo(current) : play()),
  forward: () => goTo(current + 1),
  last: () => goTo(LAST),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);

function nextSolution() {
  const next = steps.findIndex((step, index) => index > current && step.kind === "solution");
  goTo(next < 0 ? LAST : next);
}

const keys = { Home: actions.first, ArrowLeft: actions.back, " ": actions.play, ArrowRight: actions.forward, End: actions.last, n: nextSolution, N: nextSolution };
addEventListener("keydown", (event) => {
  const belongsToControl = event.target.matches("select") || (event.key === " " && event.target.matches("button"));
  if (!keys[event.key] || belongsToControl || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});
byId("slider").max = LAST;
byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
const showAddress = () => show((parseInt(location.hash.slice(1), 10) || 1) - 1);
addEventListener("hashchange", showAddress);
// A phone's height changes as it scrolls, and only the width needs a new drawing.
let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (drawnWidth !== innerWidth) show(current);
  drawnWidth = innerWidth;
});

document.title = `${title} · Pavane`;
byId("title").textContent = title;
byId("subtitle").textContent = trace.mode === "cover" ? "Minimum cover by branch and bound" : "Exact cover by Dancing Links";
byId("cuts").hidden = trace.mode !== "cover";
for (const textContent of trace.notices) byId("notices").append(Object.assign(document.createElement("p"), { textContent }));
showAddress();
