import { isSingleFile } from "../engine/assets";

/** From an embed to the page that it is a part of. The single file has no address to go to. */
export function ExternalLink({ href, children }: { href: string; children: string }) {
  return isSingleFile ? null : (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
