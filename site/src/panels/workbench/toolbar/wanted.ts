import type { Shown } from "../../../state/session";
import { workspace } from "../../../state/workbench";

/** What the user last asked for, so that a tick stays put while the figure catches up. */
export const wantedDisplay = (shown: Shown) => workspace.value?.display ?? shown.display;
