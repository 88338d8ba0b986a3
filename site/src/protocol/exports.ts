import type { Recipe, Subject } from "./common";

/** What a project keeps beside its table and Recipe. */
export interface Keepsakes {
  /** One name a cluster, in order; "" for one that goes by its number. */
  names: string[];
  pictures: File[];
  /** The page's choice of figure, axes and flipped branches. The engine only stores it. */
  display: object;
}

export interface Download {
  name: string;
  type: string;
  content: Uint8Array<ArrayBuffer>;
}

export type Format = "csv" | "xlsx" | "nwk" | "linkage" | "methods" | "script" | "covey";

export interface ExportOperations {
  "exports.file": (
    request: Subject &
      Keepsakes & {
        format: Format;
        /** False for a sample or a pasted table, which a script must then hold itself. */
        has_file?: boolean;
      },
  ) => Download;
  /** The names of these points, one a line. */
  "exports.names": (request: Subject & { points: Int32Array }) => string;
  /** The project's table is then read by passing the same file as `Data.file`. */
  "exports.open_project": (request: { file: File }) => {
    recipe: Recipe;
    names: string[];
    pictures: Download[];
    display: object;
  };
  "exports.assign": (request: Subject & { names: string[]; file: File; format: "csv" | "xlsx" }) => {
    download: Download;
    /** How many of the new rows fell in each cluster. */
    sizes: number[];
    left_out: number;
    notes: string[];
  };
}
