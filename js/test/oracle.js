// Seeded random problems, and their answers by trying every set of options.

/** A source of whole numbers below a bound, by Marsaglia's xorshift. */
export function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 8) % bound;
  };
}

/** Primary items 0, 1, ... with bounds, secondary ones "s" and "t" that may have colours, and costs. */
export function randomProblem(seed, { hasColours = true } = {}) {
  const below = randomFrom(seed);
  const primary = Array.from({ length: 2 + below(4) }, (_, item) => item);
  const range = (least) => [least, Math.max(least, 1) + below(2)];
  const bounds = new Map(primary.map((item) => [item, hasColours && below(3) === 0 ? range(below(3)) : [1, 1]]));
  const secondary = hasColours ? ["s", "t"] : [];
  const options = Array.from({ length: 3 + below(9) }, () => {
    const items = new Set([below(primary.length), ...primary.filter(() => below(4) === 0)]);
    const coloured = secondary.filter(() => below(3) === 0).map((item) => [item, [null, "red", "blue"][below(3)]]);
    return new Map([...Array.from(items, (item) => [item, null]), ...coloured]);
  });
  return { options, declarations: { primary, secondary, bounds, costs: options.map(() => 1 + below(9)) } };
}

/** Every solution as ascending option numbers. With `overlaps`, every cover. */
export function everySolution({ options, declarations: { bounds, secondary } }, overlaps = false) {
  const solutions = [];
  for (let set = 0; set < 1 << options.length; set++) {
    const chosen = [...options.keys()].filter((option) => (set >> option) & 1);
    const uses = (item) => chosen.filter((option) => options[option].has(item)).map((it) => options[it].get(item));
    const isMet = ([item, [least, most]]) => uses(item).length >= least && (overlaps || uses(item).length <= most);
    const agrees = (colours) => colours.length < 2 || colours.every((it) => it !== null && it === colours[0]);
    if ([...bounds].every(isMet) && secondary.map(uses).every(agrees)) {
      solutions.push(chosen);
    }
  }
  return solutions;
}

export function queens(side) {
  const options = new Map();
  const secondary = new Set();
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      const diagonals = [`+${row + column}`, `-${row - column}`];
      options.set(`${row},${column}`, [`r${row}`, `c${column}`, ...diagonals]);
      secondary.add(diagonals[0]).add(diagonals[1]);
    }
  }
  return [options, { secondary }];
}

/** The edges of a graph with no small symmetry or structure, as the options of each vertex. */
export function randomGraph(vertices, edges, seed) {
  const below = randomFrom(seed);
  const options = Array.from({ length: vertices }, () => []);
  for (let edge = 0; edge < edges; edge++) {
    const one = below(vertices);
    options[one].push(edge);
    options[(one + 1 + below(vertices - 1)) % vertices].push(edge);
  }
  return options.filter((option) => option.length > 0);
}
