import { startRemoteServer } from '../../../src/trial/probe/remote-server.js';
import { newFolder } from '../../support/folders.js';
import { buildFor, inSandbox, probeOf } from '../harness.js';

/**
 * One home of one client, shared by every topic that only needs to see its plugins loaded.
 * The host starts the client as often as its own story takes, and the guests join one of those starts.
 */
export class Session {
  host = async (sandbox, { probe, addGuests }) => {
    this.observation = await probe.observe(sandbox, await addGuests());
  };
  /**
   * Each may have: `env`, for the client; `write(folder, origin)`, which puts portable plugins in the folder and gives
   * the names of those to load; and `install(sandbox, probe)`, which adds a plugin its own way and gives it.
   */
  readonly guests = [];

  /** After the run: all that the guests wrote, as built. */
  bundles;
  /** What the client reported of the start that the guests joined. */
  observation;
  /** What each remote server under `origin` was sent. */
  headers;

  constructor(readonly id) {}

  bundle(name) {
    return this.bundles.find((bundle) => bundle.name === name);
  }

  async run() {
    const [source, probe, remote] = [newFolder(), await probeOf(this.id), await startRemoteServer()];
    this.headers = remote.headers;
    try {
      const names = (await Promise.all(this.guests.map(({ write }) => write?.(source, remote.origin)))).flat();
      this.bundles = await buildFor(this.id, source);
      const bundles = this.bundles.filter(({ name }) => names.includes(name));
      const env = Object.assign({}, ...this.guests.map((guest) => guest.env));

      await inSandbox((sandbox) => {
        const addGuests = async () => {
          await probe.add(sandbox, bundles);
          const plugins = [...bundles];
          for (const { install } of this.guests) if (install) plugins.push(await install(sandbox, probe));
          return plugins;
        };
        return this.host(sandbox, { probe, addGuests });
      }, env);
    } finally {
      remote.close();
    }
  }
}
