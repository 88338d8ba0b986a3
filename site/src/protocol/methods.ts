// The package's own tables of metrics and linkages, which the build writes in.
export interface Described {
  name: string;
  /** For a sentence: "Pearson distance". */
  title: string;
  /** For a menu, with `help` under it. */
  label: string;
  help: string;
}

declare const METHODS: {
  metrics: Described[];
  /** Each with the metrics that it can be used with. */
  linkages: (Described & { metrics: string[] })[];
};

export const { metrics: METRICS, linkages: LINKAGES } = METHODS;

export const named = <Entry extends Described>(entries: Entry[], name?: string) =>
  entries.find((entry) => entry.name === name);
