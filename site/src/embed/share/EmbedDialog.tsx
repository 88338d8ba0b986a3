import { addressFields } from "../../lessons/address";
import { FIGURES, type FigureName } from "../../lessons/catalogue";
import type { Settings } from "../../lessons/settings";
import { Dialog } from "../../panels/Dialog";
import type { Workspace } from "../../state/workspace";
import { Offer } from "./Offer";
import { TableOffer } from "./TableOffer";
import "./dialog.css";

type Target = { workspace: Workspace } | { lesson: FigureName; settings: Settings };

export function EmbedDialog({ target, onClose }: { target: Target; onClose(): void }) {
  return (
    <Dialog title="Share or embed" wide onClose={onClose}>
      {"workspace" in target ? (
        <TableOffer workspace={target.workspace} />
      ) : (
        <Offer
          title={FIGURES[target.lesson].title}
          fields={addressFields({ figure: target.lesson, settings: { [target.lesson]: target.settings } })}
        />
      )}
    </Dialog>
  );
}
