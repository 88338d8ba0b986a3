import { SAMPLES } from "../../../sources/samples";
import { openSource, openText } from "../../../state/opening";
import { commit, openEditor } from "../../../state/workbench";
import { newWorkspace } from "../../../state/workspace";
import { Button } from "../../controls";
import { Dialog } from "../../Dialog";
import { emptyTable } from "../../table/changes";
import { StoredList } from "./StoredList";
import "../dialogs.css";

/** The ways in other than a file. */
export function OpenDialog({ onClose }: { onClose(): void }) {
  const submit = (open: (text: string) => void) => (event: SubmitEvent) => {
    event.preventDefault();
    open(String(new FormData(event.currentTarget as HTMLFormElement).get("text")));
    onClose();
  };
  const startEmpty = () => {
    onClose();
    commit(newWorkspace(emptyTable()));
    openEditor();
  };
  const openSample = (sample: string) => {
    onClose();
    openSource({ sample });
  };
  return (
    <Dialog title="Open a table" onClose={onClose}>
      <fieldset class="row plain">
        <legend>A sample</legend>
        {SAMPLES.map(({ id, title, blurb }) => (
          <Button key={id} label={title} title={blurb} onClick={() => openSample(id)} />
        ))}
      </fieldset>
      <form class="field" onSubmit={submit((address) => openSource({ data: address.trim() }))}>
        <label for="address">From an address</label>
        <div class="row stretch">
          <input
            id="address"
            name="text"
            inputMode="url"
            required
            placeholder="A CSV file or a Google Sheet"
          />
          <button type="submit">Fetch</button>
        </div>
      </form>
      <form class="field" onSubmit={submit(openText)}>
        <label for="pasted">Paste cells from a spreadsheet</label>
        <textarea id="pasted" name="text" rows={4} required wrap="off" spellcheck={false} />
        <div class="row">
          <button type="submit">Cluster these cells</button>
          <Button label="Start from an empty table" class="quiet" onClick={startEmpty} />
        </div>
      </form>
      <StoredList onOpened={onClose} />
    </Dialog>
  );
}
