// The lessons' fragment. `lesson` names a figure, whose settings follow plainly: #lesson=kmeans&k=4&step=3.
// Any other figure's are kept under its name: &elbow.k=5.
import { FIGURES, type FigureName, isFigure } from "./catalogue";
import { formatFields, type Settings, settingsOf } from "./settings";

export interface Address {
  figure: FigureName;
  settings: Partial<Record<FigureName, Settings>>;
}

export function parseAddress(hash: string): Address {
  const fields = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  const figure = isFigure(fields.lesson) ? fields.lesson : "kmeans";
  const under = (prefix: string) =>
    Object.entries(fields).flatMap(([key, text]) =>
      key.startsWith(prefix) ? [[key.slice(prefix.length), text]] : [],
    );
  const settings = Object.keys(FIGURES).map((name) => [
    name,
    settingsOf(Object.fromEntries(under(name === figure ? "" : `${name}.`))),
  ]);
  return { figure, settings: Object.fromEntries(settings) };
}

export function addressFields({ figure, settings }: Address): [string, string][] {
  const fields = Object.entries(settings).flatMap(([name, own]) =>
    Object.entries(own).map(([key, text]): [string, string] => [
      name === figure ? key : `${name}.${key}`,
      text,
    ]),
  );
  return [["lesson", figure], ...fields];
}

export const formatAddress = (address: Address) => `#${formatFields(addressFields(address))}`;
