import { useEffect, useState } from "preact/hooks";
import { engine, isAbort } from "../../engine/client";
import type { Answer, Operation, Request } from "../../protocol";

interface Asked<Name extends Operation> {
  request?: Request<Name>;
  answer?: Answer<Name>;
  error?: string;
}

/** The latest answer and the request that it answers. It stays until the next one comes. Memoise `request`. */
export function useAnswer<Name extends Operation>(name: Name, request: Request<Name>): Asked<Name> {
  const [asked, setAsked] = useState<Asked<Name>>({});
  useEffect(() => {
    const stop = new AbortController();
    engine.call(name, request, { signal: stop.signal }).then(
      (answer) => setAsked({ request, answer }),
      (error) => isAbort(error) || setAsked({ request, error: error.message }),
    );
    return () => stop.abort();
  }, [name, request]);
  return asked;
}
