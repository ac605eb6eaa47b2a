// Buttons, slider and keys.

const SCROLL_STEP = 80;

/** Calls `show` with each step to go to. Keys are heard on `keyboard`. */
export function startPlayer({ root, parts, steps, keyboard, show }) {
  const last = steps.length - 1;
  const speeds = [...parts.speed.children];
  let current = 0;
  let timer;

  const nextSolution = () => steps.findIndex((step, index) => index > current && step.kind === "solution");

  function move(index) {
    current = Math.max(0, Math.min(last, index));
    parts.counter.textContent = `${current + 1} / ${steps.length}`;
    parts.slider.value = current;
    // Buttons that are merely marked keep the focus.
    parts.first.ariaDisabled = parts.back.ariaDisabled = String(current === 0);
    parts.last.ariaDisabled = parts.forward.ariaDisabled = String(current === last);
    parts.solution.ariaDisabled = String(nextSolution() < 0);
    show(current);
  }

  function pause() {
    clearTimeout(timer);
    timer = undefined;
    parts.play.textContent = "Play";
    parts.story.ariaLive = "polite";
  }

  function goTo(index) {
    pause();
    move(index);
  }

  function play() {
    parts.play.textContent = "Pause";
    parts.story.ariaLive = "off";
    move(current === last ? 0 : current + 1);
    if (current === last) pause();
    else timer = setTimeout(play, speeds.find((speed) => speed.ariaPressed === "true").value);
  }

  const actions = {
    first: () => goTo(0),
    back: () => goTo(current - 1),
    play: () => (timer ? pause() : play()),
    forward: () => goTo(current + 1),
    last: () => goTo(last),
    solution: () => goTo(Math.max(current, nextSolution())),
  };
  for (const [id, action] of Object.entries(actions)) parts[id].addEventListener("click", action);
  parts.slider.max = last;
  parts.slider.addEventListener("input", () => goTo(Number(parts.slider.value)));
  for (const speed of speeds) {
    speed.addEventListener("click", () => {
      for (const other of speeds) other.ariaPressed = String(other === speed);
    });
  }

  // A button that was clicked gives the focus up, so that space plays. One that was reached by Tab keeps it.
  root.addEventListener("click", (event) => {
    if (event.detail > 0 && event.target.closest("button")) root.focus({ preventScroll: true });
  });
  const keys = {
    Home: actions.first,
    ArrowLeft: actions.back,
    " ": actions.play,
    ArrowRight: actions.forward,
    End: actions.last,
    n: actions.solution,
    N: actions.solution,
  };
  keyboard.addEventListener("keydown", (event) => {
    const pressesButton = event.key === " " && event.target.matches("button");
    if (!keys[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const sideways = event.shiftKey && { ArrowLeft: -SCROLL_STEP, ArrowRight: SCROLL_STEP }[event.key];
    if (sideways) event.target.closest(".frame")?.scrollBy(sideways, 0);
    else keys[event.key]();
  });
  return { goTo, pause, redraw: () => move(current) };
}
