// Measuring text, and making it fit.

const FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif';
export const FONT_SIZE = 11;
export const LINE = 13;
/** How much wider bold text is. */
export const BOLD = 1.08;
/** For the root of a drawing. */
export const TYPE = { "font-family": FONT, "font-size": FONT_SIZE, fill: "var(--ink)" };

let ruler: CanvasRenderingContext2D | undefined;

export function textWidth(text: string, size = FONT_SIZE): number {
  if (!ruler) {
    ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
    ruler.font = `${FONT_SIZE}px ${FONT}`;
  }
  return (ruler.measureText(text.slice(0, 300)).width * size) / FONT_SIZE;
}

/** The widest of up to a few hundred names, evenly spread. */
export function widestName(count: number, name: (index: number) => string): number {
  let widest = 0;
  for (let index = count - 1; index >= 0; index -= Math.ceil(count / 500)) {
    widest = Math.max(widest, textWidth(name(index)));
  }
  return Math.ceil(widest);
}

export const widestOf = (texts: readonly string[]) => widestName(texts.length, (index) => texts[index]);

export const firstThatFits = (texts: string[], width: number, size = FONT_SIZE) =>
  texts.find((text) => textWidth(text, size) <= width);

/** `text`, cut short with an ellipsis if it is wider than `width`. */
export function fitText(text: string, width: number, size = FONT_SIZE): string {
  const whole = textWidth(text, size);
  if (whole <= width + 0.5) return text;
  const letters = Array.from(text.slice(0, 300));
  let keep = Math.floor((letters.length * width) / whole);
  while (keep > 0 && textWidth(`${letters.slice(0, keep).join("")}…`, size) > width) keep--;
  return keep > 0 ? `${letters.slice(0, keep).join("")}…` : "";
}

/** Cuts out the middle of a name that is too wide, since the names of replicates differ at the end. */
export function fitName(text: string, width: number, size = FONT_SIZE): string {
  if (textWidth(text, size) <= width + 0.5) return text;
  const letters = Array.from(text.slice(-100));
  const ending = letters.slice(-Math.floor((0.4 * width) / (0.6 * size)) || letters.length).join("");
  const opening = fitText(text, width - textWidth(ending, size), size);
  return opening && opening + ending;
}

/** Breaks `text` after a space or, as in sample_A-1, a mark. The last line takes whatever is left. */
export function wrapped(text: string, width: number, mostLines: number): string[] {
  const parts = (word: string) =>
    (textWidth(word.trim()) > width ? word.match(/[^_./-]*[_./-]*/g) : null) ?? [word];
  const [first = "", ...words] = (text.slice(0, 1000).match(/\S+\s*/g) ?? []).flatMap(parts);
  const lines = [first];
  for (const word of words) {
    const longer = lines.at(-1) + word;
    if (word && lines.length < mostLines && textWidth(longer.trim()) > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => fitName(line.trim(), width));
}
