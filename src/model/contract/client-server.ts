import type { JsonObject } from '../../base/text/json.js';
import type { Server } from '../server.js';
import type { RemoteTransport } from '../standard.js';

interface ClientEntry {
  name: string;
  /** Fields that only this client knows. */
  fields: JsonObject;
}

export interface ClientStdio extends ClientEntry {
  transport: 'stdio';
  source: Server;
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
  /** These start a launcher, which starts the server. */
  launched?: boolean;
  /** The user's variables that the manifest must ask the client to pass on. */
  forwarded: string[];
}

export interface ClientRemote extends ClientEntry {
  transport: RemoteTransport;
  source: Server;
  url: string;
  headers: Record<string, string>;
  /** For the `headerVariables` trait: the variable behind each header, and behind a bearer token. */
  headerVariables: Record<string, string>;
  bearerVariable?: string;
}

/** A server with all its text in one client's syntax. An adapter only has to name the keys. */
export type ClientServer = ClientStdio | ClientRemote | (ClientEntry & { transport: 'verbatim' });
