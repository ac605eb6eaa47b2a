// Short forms of long names, which keep what tells each from the others.

const startsWord = (letters, at) => /[^\p{L}\p{N}]/u.test(letters[at - 1]) && /[\p{L}\p{N}]/u.test(letters[at]);

function sharedLength(group, letterAt) {
  const shortest = group.reduce((least, { letters }) => Math.min(least, letters.length), Infinity);
  let length = 0;
  const agrees = ({ letters }) => letterAt(letters, length) === letterAt(group[0].letters, length);
  while (length < shortest && group.every(agrees)) length += 1;
  return length;
}

/** At most `length` characters, with as much as fits of those from `from` to `to`. */
function excerpt(letters, from, to, length) {
  const text = (start, end) =>
    `${start > 0 ? "…" : ""}${letters.slice(start, end).join("")}${end < letters.length ? "…" : ""}`;
  if (to < length) return text(0, length - 1);
  const end = letters.length - from < length ? letters.length : to;
  const earliest = end - length + (end < letters.length ? 2 : 1);
  if (earliest > from) {
    // What differs is too long: keep both its ends.
    const head = Math.floor((length - 3) / 2);
    return `${text(from, from + head)}${text(to - (length - 3 - head), to).slice(1)}`;
  }
  const word = letters.findIndex((_, at) => at >= earliest && at <= from && startsWord(letters, at));
  return text(word < 0 ? earliest : word, end);
}

/** Labels a group by where its names differ, and then each lot that still reads alike by where those do. */
function labelGroup(group, length) {
  if (!group.length) return;
  const start = sharedLength(group, (letters, at) => letters[at]);
  const end = sharedLength(group, (letters, at) => letters[letters.length - 1 - at]);
  const lots = new Map();
  for (const entry of group) {
    const { letters } = entry;
    const from = group.length > 1 ? Math.min(start, letters.length - 1) : 0;
    const to = group.length > 1 ? Math.max(from + 1, letters.length - end) : letters.length;
    entry.label = excerpt(letters, from, to, length);
    if (!lots.has(entry.label)) lots.set(entry.label, []);
    lots.get(entry.label).push(entry);
  }
  for (const lot of lots.values()) if (lot.length > 1 && lot.length < group.length) labelGroup(lot, length);
}

/**
 * A label for each name, of about `length` characters at most. Different names get different labels.
 * @param {string[]} names
 * @returns {Map<string, string>}
 */
export function shortLabels(names, length) {
  const entries = [...new Set(names)].map((name) => ({ name, letters: [...name], label: name }));
  labelGroup(entries.filter(({ letters }) => letters.length > length), length);
  const uses = new Map();
  for (const entry of entries) {
    const use = (uses.get(entry.label) ?? 0) + 1;
    uses.set(entry.label, use);
    if (use > 1) entry.label += ` (${use})`;
  }
  return new Map(entries.map(({ name, label }) => [name, label]));
}

/** The most characters in a label, where the view is wide and where it is narrow. */
const LENGTHS = { options: [30, 16], items: [22, 16], colours: [12, 12] };

/** For options, items and colours: the label of each name, and the length of the longest. */
export function labelsOf(trace, isNarrow) {
  const labelled = (kind, names) => {
    const labels = shortLabels(names, LENGTHS[kind][Number(isNarrow)]);
    const longest = [...labels.values()].reduce((most, label) => Math.max(most, [...label].length), 1);
    return { of: (name) => labels.get(name), longest };
  };
  const names = (table) => Object.values(table).map(({ name }) => name);
  return {
    options: labelled("options", names(trace.options)),
    items: labelled("items", names(trace.items)),
    colours: labelled("colours", Object.values(trace.colours)),
  };
}
