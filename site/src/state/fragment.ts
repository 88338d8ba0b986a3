// A Recipe spelled as text: in a page's fragment, and in <covey-view>'s attributes.
import { csvFormatRow, csvParseRows } from "d3";
import { CHOICES, type Display, type Recipe } from "../protocol";

/** Where a link's table is. One of `sample`, `data`, `table` and `work` is given. */
export interface Source {
  sample?: string;
  /** An address. */
  data?: string;
  /** The file itself, packed by `packFile`, and its name. */
  table?: string;
  name?: string;
  /** Work stored in this browser. Only the workbench opens it. */
  work?: string;
}

export interface Link {
  source: Source;
  recipe: Recipe;
  display: Display;
  /** The user's names for the clusters. */
  names: string[];
  /** For each name, what the engine knows its cluster by. */
  anchors: string[];
}

// A value that is not of its kind is passed on as typed, so that the engine can say what is wrong with it.
const text = (value: string) => value;
const number = (value: string) => (value.trim() && Number.isFinite(Number(value)) ? Number(value) : value);
const list = (value: string) => csvParseRows(value)[0] ?? [];
const flagOr = (other: (value: string) => unknown) => (value: string) =>
  ["", "true", "1"].includes(value) ? true : ["false", "0"].includes(value) ? false : other(value);
const pairs = (kind: (value: string) => unknown) => (value: string) =>
  Object.fromEntries(
    list(value).map((pair) => {
      const [, name, setting = ""] = /^(.*?)(?:=([^=]*))?$/s.exec(pair) as RegExpExecArray;
      return [name, kind(setting)];
    }),
  );
function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
const flag = flagOr(() => undefined);
const nodes = (value: string) => list(value).map(Number).filter(Number.isInteger);

type Spelling<Values> = Record<keyof Required<Values>, (value: string) => unknown>;

const SOURCE: Spelling<Source> = { sample: text, data: text, table: text, name: text, work: text };
const FORMS: Record<string, (value: string) => unknown> = {
  text,
  number,
  list,
  switch: flagOr(text),
  switch_or_list: flagOr(list),
  pairs: pairs(text),
  number_pairs: pairs(number),
  list_pairs: (value) => parsed(value) ?? pairs((levels) => levels.split("|"))(value),
};
const RECIPE = Object.fromEntries(
  CHOICES.filter(({ stage }) => stage !== "assess").map(({ name, form }) => [name, FORMS[form]]),
) as Spelling<Recipe>;
const DISPLAY: Spelling<Display> = {
  figure: text,
  axes: (value) => (list(value).length === 2 ? list(value) : undefined),
  components: (value) => (nodes(value).length === 2 ? nodes(value) : undefined),
  loadings: flag,
  colour: text,
  cells: flag,
  marks: flag,
  strips: list,
  column_order: (value) => ["file", "tree"].find((order) => order === value),
  column_k: (value) => nodes(value)[0],
  palette: text,
  limits(value) {
    const [low, high] = list(value).map(Number);
    return low < high && Number.isFinite(high - low) ? [low, high] : undefined;
  },
  statistic: text,
  classes: text,
  flipped: nodes,
  flipped_columns: nodes,
  collapsed: nodes,
};

/** Every name that a link understands. */
export const LINK_FIELDS = [...Object.keys({ ...SOURCE, ...RECIPE, ...DISPLAY }), "names", "anchors"];

function read<Values>(spelling: Spelling<Values>, given: Map<string, string>): Values {
  const fields = Object.entries<(value: string) => unknown>(spelling).filter(([name]) => given.has(name));
  return Object.fromEntries(fields.map(([name, kind]) => [name, kind(given.get(name) as string)])) as Values;
}

/** Reads names and values. `row-z`, as the command spells it, is `row_z` too. */
export function parseLink(fields: Iterable<[string, string]>): Link {
  const given = new Map(Array.from(fields, ([name, value]) => [name.replaceAll("-", "_"), value]));
  return {
    source: read(SOURCE, given),
    recipe: read(RECIPE, given),
    display: read(DISPLAY, given),
    names: list(given.get("names") ?? ""),
    anchors: list(given.get("anchors") ?? ""),
  };
}

export function parseFragment(hash: string): Link {
  return parseLink(new URLSearchParams(hash.replace(/^#/, "")));
}

function spell(value: unknown): string {
  if (Array.isArray(value)) {
    const row = csvFormatRow(value.map(String));
    // Quotes keep a list of one column called "1" from reading as a flag.
    return ["0", "1", "true", "false"].includes(row) ? `"${row}"` : row;
  }
  if (typeof value !== "object" || !value) return String(value);
  // A level may hold any character, so lists by column go as JSON.
  return Object.values(value).some(Array.isArray)
    ? JSON.stringify(value)
    : spell(Object.entries(value).map((pair) => pair.join("=")));
}

export function linkFields({ source, recipe, display, names, anchors }: Link): [string, string][] {
  const unlessBlank = (texts: string[]) => (texts.some(Boolean) ? texts : undefined);
  // Only a table at an address can change under its link. An anchor's first part is the one for links.
  const linked = source.data ? anchors.map((anchor) => anchor.split(".")[0]) : [];
  const values = {
    ...source,
    ...recipe,
    ...display,
    names: unlessBlank(names),
    anchors: unlessBlank(linked),
  };
  return Object.entries(values)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([name, value]) => [name, spell(value)]);
}

/** A Display from a stranger's file, with every field made to be of its kind. */
export function asDisplay(values: object): Display {
  return read(DISPLAY, new Map(Object.entries(values).map(([name, value]) => [name, spell(value)])));
}

/** The fragment, without its `#`. */
export function formatFragment(link: Link): string {
  return String(new URLSearchParams(linkFields(link))).replace(/%(2C|2F|3A)/g, decodeURIComponent);
}
