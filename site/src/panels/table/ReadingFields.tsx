import type { Preview, Recipe } from "../../protocol";
import { Choice } from "../controls";

type Options = [value: string | number, text: string][];

const SEPARATORS: Options = [
  [",", "Comma"],
  [";", "Semicolon"],
  ["\t", "Tab"],
  ["|", "Bar"],
  [" ", "Spaces"],
];
const ENCODINGS: Options = [
  ["utf-8", "UTF-8"],
  ["utf-16", "UTF-16"],
  ["cp1252", "Western"],
  ["mac-roman", "Western, Mac"],
  ["cp1250", "Central European"],
  ["cp1257", "Baltic"],
  ["cp1251", "Cyrillic"],
  ["cp1253", "Greek"],
  ["cp1254", "Turkish"],
  ["cp1255", "Hebrew"],
  ["cp1256", "Arabic"],
  ["cp874", "Thai"],
  ["cp932", "Japanese"],
  ["cp949", "Korean"],
  ["gb18030", "Chinese, simplified"],
  ["big5hkscs", "Chinese, traditional"],
];
const DECIMALS: Options = [
  [".", "Point, 1.5"],
  [",", "Comma, 1,5"],
];
const HIDDEN: Options = [
  ["leave-out", "Leave out"],
  ["include", "Include"],
];
const PAIRS: Options = [
  ["distances", "Distances"],
  ["similarities", "Similarities"],
  ["no", "Ordinary rows"],
];
const BLANK_CODES: Options = [
  ["blank", "Are blanks"],
  ["keep", "Are values"],
];

interface Props {
  preview: Preview;
  recipe: Recipe;
  onChoose(choice: Recipe): void;
}

/** One menu for each choice that applies to the file. Each opens on "automatic", and says what that found. */
export function ReadingFields({ preview, recipe, onChoose }: Props) {
  const lines = preview.opening.filter(([, text]) => /[^\s,;|]/.test(text));
  const fields = {
    sheet: ["Sheet", preview.sheets.map((sheet) => [sheet, sheet])],
    separator: ["Separator", SEPARATORS],
    encoding: ["Encoding", ENCODINGS],
    header: ["Header", [[0, "None"], ...lines.map(([line]): Options[0] => [line, `Line ${line}`])]],
    decimal: ["Decimal mark", DECIMALS],
    range: ["Cells", []],
    hidden: ["Hidden cells", HIDDEN],
    pairs: ["Pairs", PAIRS],
    blank_codes: ["Codes like -999", BLANK_CODES],
  } satisfies { [Field in keyof Recipe]: [title: string, usual: Options] };
  const shown = (Object.keys(fields) as (keyof typeof fields)[]).filter(
    (field) => preview.choices.includes(field) || recipe[field] !== undefined,
  );
  return (
    <div class="tiles" style={{ "--tile": "9.5rem" }}>
      {shown.map((field) => {
        const [title, usual] = fields[field];
        const [chosen, found] = [recipe[field], preview.reading[field]];
        const textOf = (value: string | number) =>
          usual.find(([known]) => known === value)?.[1] ??
          (field === "header" ? `Line ${value}` : `${value}`);
        const unusual = chosen !== undefined && !usual.some(([value]) => value === chosen);
        const options: Options = unusual ? [...usual, [chosen, textOf(chosen)]] : usual;
        const open = chosen === undefined && found !== null ? `${textOf(found)} (auto)` : "Automatic";
        return (
          <Choice
            key={field}
            label={title}
            value={chosen ?? ""}
            options={[["", open], ...options]}
            onChange={(value) => onChoose({ [field]: value === "" ? undefined : value })}
          />
        );
      })}
    </div>
  );
}

/** The top of the file as it stands, to show why it was read as it was. */
export function Opening({ preview }: { preview: Preview }) {
  if (!preview.opening.length) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="framed file-opening" tabIndex={0} aria-label="The file's first lines">
      {preview.opening.map(([line, text]) => (
        <div key={line} class={line === preview.reading.header ? "is-header" : undefined}>
          <span>{line}</span>
          {text}
        </div>
      ))}
    </section>
  );
}
