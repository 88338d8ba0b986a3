import { addressFields } from "../../lessons/address";
import { FIGURES, type FigureName } from "../../lessons/catalogue";
import type { Settings } from "../../lessons/settings";
import { Dialog } from "../../panels/Dialog";
import type { Work } from "../../state/work";
import { Offer } from "./Offer";
import { WorkOffer } from "./WorkOffer";
import "./dialog.css";

type Target = { work: Work } | { lesson: FigureName; settings: Settings };

export function EmbedDialog({ target, onClose }: { target: Target; onClose(): void }) {
  return (
    <Dialog title="Share or embed" wide onClose={onClose}>
      {"work" in target ? (
        <WorkOffer work={target.work} />
      ) : (
        <Offer
          title={FIGURES[target.lesson].title}
          fields={addressFields({ figure: target.lesson, settings: { [target.lesson]: target.settings } })}
        />
      )}
    </Dialog>
  );
}
