import { isSingleFile, siteUrl } from "../../engine/assets";
import { addressFields } from "../../lessons/address";
import { FIGURES, type FigureName } from "../../lessons/catalogue";
import type { Settings } from "../../lessons/settings";
import { Dialog } from "../../panels/Dialog";
import type { Shown } from "../../state/session";
import type { Workspace } from "../../state/workspace";
import { ExternalLink } from "../ExternalLink";
import { EmbedCode } from "./EmbedCode";
import { TableEmbedCode } from "./TableEmbedCode";
import "./dialog.css";

type Target = { workspace: Workspace; shown: Shown } | { lesson: FigureName; settings: Settings };

export function EmbedDialog({ target, onClose }: { target: Target; onClose(): void }) {
  return (
    <Dialog title="Share or embed" wide onClose={onClose}>
      {"workspace" in target ? (
        <TableEmbedCode {...target} />
      ) : (
        <EmbedCode
          title={FIGURES[target.lesson].title}
          fields={addressFields({ figure: target.lesson, settings: { [target.lesson]: target.settings } })}
        />
      )}
      {!isSingleFile && (
        <p class="help">
          <ExternalLink href={siteUrl("gallery.html")}>See the gallery of embeds</ExternalLink>
        </p>
      )}
    </Dialog>
  );
}
