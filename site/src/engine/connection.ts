// One engine from its start to its end, and what it has been sent.
import type { Transport } from "./transport";
import { encode, fileKey } from "./wire";

export class Connection {
  private readonly uploaded = new Set<string>();
  private readonly installs = new Map<string, Promise<void>>();
  /** Reading a file takes time, and no message may overtake the one that carries it. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly transport: Transport) {}

  /** Files go with the first message that names them, and again whenever their keys are in `resend`. */
  send(message: object, resend: readonly string[] = []): Promise<void> {
    const sent = this.queue.then(async () => {
      for (const key of resend) this.uploaded.delete(key);
      const attach = (file: File) => !this.uploaded.has(fileKey(file)) && !!this.uploaded.add(fileKey(file));
      this.transport.send(await encode(message, attach));
    });
    this.queue = sent.catch(() => {});
    return sent;
  }

  install(name: string): Promise<void> {
    const install = this.installs.get(name) ?? this.transport.install(name);
    this.installs.set(name, install);
    install.catch(() => this.installs.delete(name));
    return install;
  }
}
