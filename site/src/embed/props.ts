import type { State } from "../lessons/useLesson";
import type { Analysis } from "../protocol";

export type Fields = [name: string, value: string][];

export interface EmbeddedProps {
  /** As in a link's fragment. Give the component a new key when they change. */
  fields: Fields;
  /** True in someone else's page, where a frame of our own may get round what blocks the engine. */
  hosted?: boolean;
  onState?(state: State, error: string | null): void;
  onResult?(analysis: Analysis): void;
  /** Gives the fields that would show what the reader has made of it. */
  onChange?(fields: Fields): void;
}
