// What the verdict's small charts share.
import type { Clusters } from "../../protocol";
import { clusterColour, symbolPath } from "../palette";
import { createFrame, type Frame, type Sheet } from "../parts/frame";
import type { Entry } from "../parts/legend";
import { clusterName } from "../texts";
import type { Mount } from "../view";

export interface ClusterProps {
  clusters: Clusters;
  names: readonly string[];
}

/** A figure with few marks, drawn afresh on an empty sheet whenever its props or its size change. */
export function chart<Props>(
  name: string,
  draw: (sheet: Sheet, props: Props, frame: Frame) => void,
  setUp?: (props: Props, frame: Frame) => void,
): Mount<Props> {
  return (root) => {
    let props: Props | undefined;
    const frame = createFrame(root, name, (sheet) => {
      sheet.svg.selectChildren().remove();
      if (props) draw(sheet, props, frame);
    });
    return {
      update(next) {
        props = next;
        setUp?.(next, frame);
        frame.draw();
      },
      destroy: frame.destroy,
    };
  };
}

export function clusterEntry({ clusters, names }: ClusterProps, index: number): Entry {
  const colour = clusters.colours[index];
  return { label: clusterName(names, index), colour: clusterColour(colour), shape: symbolPath(colour, 60) };
}
