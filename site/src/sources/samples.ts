import catalogue from "../../samples/catalogue.json";
import type { Recipe } from "../protocol";

export interface Sample {
  id: string;
  title: string;
  blurb: string;
  credit: string;
  recipe?: Recipe;
  colour?: string;
}

export const SAMPLES = catalogue as Sample[];

export function sampleById(id: string | undefined): Sample | undefined {
  return SAMPLES.find((sample) => sample.id === id);
}
