import { useState } from "preact/hooks";
import { Check, columnOptions } from "../../panels/controls";
import { useAnswer } from "../../panels/useAnswer";
import type { DisclosureValues, Display } from "../../protocol";
import { subjectOf, type Workspace } from "../../state/workspace";
import { counted, formatCount } from "../../views/numbers";

const MOST_LISTED = 12;

/** What a link or a report would hold, and the user's changes to that. */
export function useContents(of: Workspace, display: Display) {
  const request = { ...subjectOf(of), display };
  const { answer: contents, error } = useAnswer("sharing.contents", request, { inputs: [of] });
  const [changed, onChange] = useState<DisclosureValues>();
  const fileName = of.data.file.name;
  const listing = contents && { contents, fileName, disclosure: changed ?? contents.disclosure, onChange };
  return { listing, error };
}

type ContentsListProps = NonNullable<ReturnType<typeof useContents>["listing"]> & { pictures: number };

/** All that a link or a report holds, with a tick for each part that it can do without. */
export function ContentsList({ contents, fileName, pictures, disclosure, onChange }: ContentsListProps) {
  const { rows, rows_left_out, features, texts, optional, label } = contents;
  const { columns, row_names } = disclosure;
  const more = features.length - MOST_LISTED;
  const toggle = (name: string, on: boolean) =>
    onChange({ ...disclosure, columns: on ? [...columns, name] : columns.filter((other) => other !== name) });
  const ticks = (names: string[]) =>
    columnOptions(names).map(([name, title]) => (
      <Check key={name} label={title} checked={columns.includes(name)} onChange={(on) => toggle(name, on)} />
    ));
  const chosen = contents.disclosure.columns;
  const others = optional.filter((name) => !chosen.includes(name));
  const added = others.filter((name) => columns.includes(name));
  const nameable = [label && `From “${label}”`, pictures && counted(pictures, "picture")].filter(Boolean);
  return (
    <dl class="contents" aria-label="What is inside">
      <dt>Rows</dt>
      <dd>
        The {counted(rows, "row")} of “{fileName}” that were clustered
        {rows_left_out > 0 && `, and not the ${formatCount(rows_left_out)} left out`}.
      </dd>
      <dt>Clustered columns</dt>
      <dd>
        {features.slice(0, MOST_LISTED).join(", ") || "The distances between these rows"}
        {more > 0 && ` and ${formatCount(more)} more`}
        {texts.length > 0 &&
          `. Of ${texts.join(" and ")}, only each cluster’s words and three typical texts.`}
      </dd>
      <dt>Names</dt>
      <dd>
        {nameable.length ? (
          <>
            <Check
              label="Include the rows’ names"
              checked={row_names}
              onChange={(row_names) => onChange({ ...disclosure, row_names })}
            />
            <span class="help">
              {nameable.join(", with ")}.
              {!contents.disclosure.row_names && " They look like contact details."}
              {!row_names && " The rows go by their numbers instead."}
            </span>
          </>
        ) : (
          "The rows go by their numbers."
        )}
      </dd>
      <dt>Other columns</dt>
      <dd>
        {ticks(chosen)}
        {!optional.length && "None"}
        {others.length > 0 && (
          <details>
            <summary>
              {added.length ? `Added: ${added.join(", ")}. ` : ""}
              {counted(others.length - added.length, "column")} left out
            </summary>
            {ticks(others)}
          </details>
        )}
      </dd>
    </dl>
  );
}
