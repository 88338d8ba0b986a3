// A figure's whole state is a few named texts, so that a link or an element's attributes can replay it.
import type { Lessons } from "../protocol";
import { clamp, type Point } from "../views/parts/geometry";

export const SETTINGS = [
  "shape",
  "seed",
  "k",
  "start",
  "attempt",
  "linkage",
  "scale",
  "metric",
  "check",
  "step",
  "points",
  "centroids",
] as const;

export type Setting = (typeof SETTINGS)[number];

/** Only what differs from the defaults, which are the engine's. */
export type Settings = Partial<Record<Setting, string>>;
/** Null returns a setting to its default. */
export type Change = Partial<Record<Setting, string | number | null>>;

export interface FigureProps<Name extends keyof Lessons> {
  answer: Lessons[Name];
  /** What the reader has asked for. Controls show this. */
  settings: Settings;
  /** The settings that `answer` belongs to. They lag behind while the engine works. */
  drawn: Settings;
  change(change: Change): void;
}

/** The known settings among `fields`, always in one order. */
export function settingsOf(fields: Change): Settings {
  const given = SETTINGS.filter((name) => fields[name] !== undefined && fields[name] !== null);
  return Object.fromEntries(given.map((name) => [name, String(fields[name])]));
}

export function formatFields(fields: Iterable<[string, string]>): string {
  return String(new URLSearchParams([...fields])).replaceAll("%2C", ",");
}

/** A setting as a position from `low` to `high`. */
export function within(text: string | undefined, fallback: number, low: number, high: number): number {
  const number = Number.parseInt(text ?? "", 10);
  return clamp(Number.isNaN(number) ? fallback : number, low, high);
}

/** The next seed or attempt. */
export const another = (text: string | undefined) => within(text, 0, 0, 1e9) + 1;

export function formatPlaces(places: Point[]): string {
  return places.map((place) => place.map((value) => Number(value.toFixed(2))).join(",")).join(" ");
}

/** The places that the reader has just set, if the engine has yet to answer for them. */
export function pendingPlaces(text: string | undefined, drawn: string | undefined): Point[] | undefined {
  if (text === undefined || text === drawn) return;
  const places = text.split(" ").map((pair) => pair.split(",").map(Number));
  return places.filter((place): place is Point => place.length === 2 && place.every(Number.isFinite));
}
