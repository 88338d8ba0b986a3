import { useEffect, useState } from "preact/hooks";
import { svgFile } from "../../../views/save";
import { Dialog } from "../../Dialog";
import { Check, Choice } from "../controls";
import {
  changeFigureOptions,
  drawFigure,
  type FigureOptions,
  figureOptions,
  saveFigure,
} from "./figure-file";
import "./figure-dialog.css";

type Size = Pick<FigureOptions, "width" | "height" | "textSize">;

const SIZES: Record<string, Size> = {
  "To suit the figure": { width: undefined, height: undefined, textSize: 7 },
  "One column, 89 mm": { width: 89, height: undefined, textSize: 6 },
  "Two columns, 183 mm": { width: 183, height: undefined, textSize: 7 },
  "A slide, 16:9": { width: 320, height: 180, textSize: 13 },
};
const OWN_SIZE = "Your own";
const MILLIMETRES = [40, 1200];
const PREVIEW_DELAY = 150;

export function FigureDialog({ onClose }: { onClose(): void }) {
  const options = figureOptions();
  const { width, height, textSize, title, dpi, asOnScreen } = options;
  const preset = Object.entries(SIZES).find(
    ([, size]) => size.width === width && size.height === height,
  )?.[0];
  const preview = usePreview(options);
  const measure = (label: string, field: keyof Size, value: number | undefined, [least, most]: number[]) => (
    <label class="field">
      {label}
      <input
        type="number"
        min={least}
        max={most}
        step="any"
        placeholder="Auto"
        disabled={field !== "width" && !width}
        value={width ? (value ?? "") : ""}
        onChange={({ currentTarget: { valueAsNumber: typed } }) => {
          const open = field === "textSize" ? value : undefined;
          changeFigureOptions({
            [field]: Number.isNaN(typed) ? open : Math.max(least, Math.min(most, typed)),
          });
        }}
      />
    </label>
  );
  return (
    <Dialog title="Save this figure" wide onClose={onClose}>
      <div class="figure-dialog">
        <div class="stack figure-options">
          <label class="field">
            Title
            <input
              value={title}
              maxLength={300}
              placeholder="None"
              onInput={(event) => changeFigureOptions({ title: event.currentTarget.value })}
            />
          </label>
          <Choice
            label="Size"
            value={preset ?? OWN_SIZE}
            options={[...Object.keys(SIZES), ...(preset ? [] : [OWN_SIZE])].map(
              (name) => [name, name] as const,
            )}
            onChange={(name) => changeFigureOptions(SIZES[name] ?? {})}
          />
          <div class="figure-measures">
            {measure("Width, mm", "width", width, MILLIMETRES)}
            {measure("Height, mm", "height", height, MILLIMETRES)}
            {measure("Text, pt", "textSize", textSize, [4, 24])}
          </div>
          <Choice
            label="Resolution of a PNG"
            value={String(dpi)}
            options={["150", "300", "600"].map((dots) => [dots, `${dots} dpi`] as const)}
            onChange={(dots) => changeFigureOptions({ dpi: Number(dots) })}
          />
          <Check
            label="Keep the zoom and the selection"
            checked={asOnScreen}
            onChange={(on) => changeFigureOptions({ asOnScreen: on })}
          />
          <div class="row">
            <button type="button" class="primary" onClick={() => saveFigure("svg")}>
              Save as SVG
            </button>
            <button type="button" onClick={() => saveFigure("png")}>
              Save as PNG
            </button>
          </div>
        </div>
        <div class="figure-preview">
          {preview && <img src={preview} alt="The figure as it will be saved" />}
        </div>
      </div>
    </Dialog>
  );
}

/** An address for the saved figure, once the user has paused. */
function usePreview(options: FigureOptions): string | undefined {
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(async () => {
      const svg = drawFigure(options);
      const file = svg && (await svgFile(svg));
      if (file && isWanted) setAddress(URL.createObjectURL(file));
    }, PREVIEW_DELAY);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify({ ...options, dpi: 0 })]);
  useEffect(() => () => address && URL.revokeObjectURL(address), [address]);
  return address;
}
