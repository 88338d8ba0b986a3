import type { ArrayOperations } from "./arrays";
import type { AssessOperations } from "./assess";
import type { ExportOperations } from "./exports";
import type { LessonOperations } from "./lessons";
import type { ResultOperations } from "./results";
import type { TableOperations } from "./tables";

/** Everything the engine can be asked. Each file in this folder adds its own operations. */
export interface Operations
  extends ArrayOperations,
    AssessOperations,
    ResultOperations,
    LessonOperations,
    TableOperations,
    ExportOperations {}

export type Operation = keyof Operations;
export type Request<Name extends Operation> = Parameters<Operations[Name]>[0];
export type Answer<Name extends Operation> = ReturnType<Operations[Name]>;

export type * from "./assess";
export type * from "./common";
export type * from "./exports";
export type * from "./lessons";
export type * from "./results";
export type * from "./tables";
