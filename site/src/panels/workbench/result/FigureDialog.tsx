import { pause } from "../../../state/values";
import { dataAddress, svgFile } from "../../../views/save";
import { Button, Check, Choice, NumberField } from "../../controls";
import { Dialog } from "../../Dialog";
import { useAsync } from "../../useAnswer";
import {
  changeFigureOptions,
  drawFigure,
  type FigureOptions,
  figureOptions,
  saveFigure,
} from "./figure-file";
import "../dialogs.css";

type Size = Pick<FigureOptions, "width" | "height" | "textSize">;

const SIZES: Record<string, Size> = {
  "To suit the figure": { width: undefined, height: undefined, textSize: 7 },
  "One column, 89 mm": { width: 89, height: undefined, textSize: 6 },
  "Two columns, 183 mm": { width: 183, height: undefined, textSize: 7 },
  "A slide, 16:9": { width: 320, height: 180, textSize: 13 },
};
const OWN_SIZE = "Your own";
const MILLIMETRES = [40, 1200];
const POINTS = [4, 24];
const PREVIEW_DELAY = 150;

export function FigureDialog({ onClose }: { onClose(): void }) {
  const options = figureOptions();
  const { width, height, textSize, title, dpi, asOnScreen } = options;
  const preset = Object.entries(SIZES).find(
    ([, size]) => size.width === width && size.height === height,
  )?.[0];
  const { answer: preview } = useAsync(
    async ({ signal }) => {
      await pause(PREVIEW_DELAY);
      const svg = !signal?.aborted && drawFigure(options);
      return svg && dataAddress(await svgFile(svg));
    },
    [JSON.stringify({ ...options, dpi: 0 })],
  );
  const measure = (label: string, field: keyof Size, [min, max]: number[]) => (
    <NumberField
      {...{ label, min, max }}
      step="any"
      placeholder="Auto"
      disabled={field !== "width" && !width}
      value={width && options[field]}
      onChange={(typed) =>
        changeFigureOptions({ [field]: typed ?? (field === "textSize" ? textSize : undefined) })
      }
    />
  );
  return (
    <Dialog title="Save this figure" wide onClose={onClose}>
      <div class="row" style={{ gap: "1.25rem" }}>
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
            options={[...Object.keys(SIZES), ...(preset ? [] : [OWN_SIZE])]}
            onChange={(name) => changeFigureOptions(SIZES[name] ?? {})}
          />
          {measure("Width, mm", "width", MILLIMETRES)}
          {measure("Height, mm", "height", MILLIMETRES)}
          {measure("Text, pt", "textSize", POINTS)}
          <Choice
            label="Resolution of a PNG"
            value={dpi}
            options={[150, 300, 600].map((dots) => [dots, `${dots} dpi`] as const)}
            onChange={(dpi) => changeFigureOptions({ dpi })}
          />
          <Check
            label="Keep the zoom and the selection"
            checked={asOnScreen}
            onChange={(on) => changeFigureOptions({ asOnScreen: on })}
          />
          <div class="row">
            <Button label="Save as SVG" class="primary" onClick={() => saveFigure("svg")} />
            <Button label="Save as PNG" onClick={() => saveFigure("png")} />
          </div>
        </div>
        <div class="figure-preview">
          {preview && <img src={preview} alt="The figure as it will be saved" />}
        </div>
      </div>
    </Dialog>
  );
}
