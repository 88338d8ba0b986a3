import { useMemo, useState } from "preact/hooks";
import { findPictures } from "../sources/pictures";
import type { Shown } from "../state/answers";
import type { Workspace } from "../state/workspace";
import { Button, Notice } from "./controls";
import { Figure, type FigureProps } from "./Figure";

type Derived = "analysis" | "drawing" | "display" | "picture";
type ResultFigureProps = Omit<FigureProps, Derived> & { shown: Shown; of: Workspace };

const HOSTS_AT_ONCE = 3;
const ELSEWHERE = "This table points to pictures elsewhere. Loading them tells that host which ones you see.";

/** The figure that `shown` holds, with its rows' pictures once they may be loaded. */
export function ResultFigure({ shown, of, ...rest }: ResultFigureProps) {
  const { analysis, drawing, display, subject } = shown;
  const [files, address] = [of.pictures, of.source.data];
  const [consent, setConsent] = useState({ file: subject.data.file, hosts: [] as string[] });
  const hosts = consent.file === subject.data.file ? consent.hosts : [];
  const { picture, waiting } = useMemo(
    () => findPictures(analysis, files, hosts, address),
    [analysis, files, consent, address],
  );
  const offered = waiting.slice(0, HOSTS_AT_ONCE);
  const allow = () => setConsent({ file: subject.data.file, hosts: [...hosts, ...offered] });
  return (
    <>
      <Notice text={offered.length > 0 && ELSEWHERE}>
        <Button label={`Load pictures from ${offered.join(", ")}`} onClick={allow} />
      </Notice>
      <Figure {...rest} analysis={analysis} drawing={drawing} display={display} picture={picture} />
    </>
  );
}
