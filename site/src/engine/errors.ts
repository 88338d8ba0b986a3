/** A failure whose message is meant for the user. */
export class EngineError extends Error {
  override name = "EngineError";
}

/** The engine's answer that it cannot do this. Unlike a crash, asking again would only bring the same. */
export class Refusal extends EngineError {}

/** A failure of the network or of the engine, which may pass. Its message comes with "Try again". */
export class Interruption extends EngineError {}

export const abortError = () => new DOMException("The work was cancelled.", "AbortError");

export const isAbort = (error: unknown): boolean =>
  error instanceof DOMException && error.name === "AbortError";
