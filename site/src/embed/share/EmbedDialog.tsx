import type { ComponentChildren } from "preact";
import { siteUrl } from "../../engine/assets";
import { addressFields } from "../../lessons/address";
import { FIGURES, type FigureName } from "../../lessons/catalogue";
import type { Settings } from "../../lessons/settings";
import { Dialog } from "../../panels/Dialog";
import { ExternalLink } from "../ExternalLink";
import { EmbedCode } from "./EmbedCode";

export function ShareDialog({ children, onClose }: { children: ComponentChildren; onClose(): void }) {
  return (
    <Dialog title="Share or embed" wide onClose={onClose}>
      {children}
      <ExternalLink href={siteUrl("gallery.html")}>See the gallery of embeds</ExternalLink>
    </Dialog>
  );
}

export function EmbedDialog(props: { lesson: FigureName; settings: Settings; onClose(): void }) {
  const { lesson, settings } = props;
  const fields = addressFields({ figure: lesson, settings: { [lesson]: settings } });
  return (
    <ShareDialog onClose={props.onClose}>
      <EmbedCode title={FIGURES[lesson].title} fields={fields} />
    </ShareDialog>
  );
}
