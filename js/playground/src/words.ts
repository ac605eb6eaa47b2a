export function counted(count: number | bigint, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

/** A message of the solver's as a sentence. A cell's name keeps its small `r`. */
export function sentence(message: string): string {
  return message.replace(/^[a-z](?!\d)/, (first) => first.toUpperCase()).replace(/[^.]$/, "$&.");
}

/** The first of A, B, … Z, A2, B2, … that is not taken. */
export function freeName(taken: (string | undefined)[]): string {
  for (let round = 1; ; round++) {
    const names = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => (round > 1 ? letter + round : letter));
    const name = names.find((name) => !taken.includes(name));
    if (name) return name;
  }
}
