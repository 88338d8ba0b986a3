import catalogue from "../../samples/catalogue.json";
import type { Recipe } from "../protocol";
import type { Display } from "../state/fragment";

export interface Sample {
  id: string;
  title: string;
  blurb: string;
  credit: string;
  recipe?: Recipe;
  colour?: string;
  /** A view worth seeing, offered under the figure. */
  example?: { title: string; display: Display };
}

export const SAMPLES = catalogue as Sample[];

export function sampleById(id: string | undefined): Sample | undefined {
  return SAMPLES.find((sample) => sample.id === id);
}
