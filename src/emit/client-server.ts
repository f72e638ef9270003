import type { Server } from '../model/server.js';
import type { RemoteTransport } from '../model/standard.js';
import { type JsonObject, unlessEmpty } from '../text/json.js';

interface Named {
  name: string;
  /** Fields that only this client knows. */
  fields: JsonObject;
}

export interface ClientStdio extends Named {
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

export interface ClientRemote extends Named {
  transport: RemoteTransport;
  source: Server;
  url: string;
  headers: Record<string, string>;
  /** For the `headerVariables` trait: the variable behind each header, and behind a bearer token. */
  headerVariables: Record<string, string>;
  bearerVariable?: string;
}

/** A server with all its text in one client's syntax. An adapter only has to name the keys. */
export type ClientServer = ClientStdio | ClientRemote | (Named & { transport: 'verbatim' });

export interface ServerShapes {
  stdio?(server: ClientStdio): JsonObject;
  remote(server: ClientRemote): JsonObject;
}

export function stdioShape({ command, args, env, cwd }: ClientStdio): JsonObject {
  return { command, args: unlessEmpty(args), env: unlessEmpty(env), cwd };
}

/** The shape that most clients share: `type` is `http` or `sse`. */
export function typedRemoteShape({ transport, url, headers }: ClientRemote): JsonObject {
  return { type: transport === 'sse' ? 'sse' : 'http', url, headers: unlessEmpty(headers) };
}

export function serverMap(servers: readonly ClientServer[], { stdio = stdioShape, remote }: ServerShapes) {
  const shape = (server: ClientServer) => {
    if (server.transport === 'verbatim') return {};
    return server.transport === 'stdio' ? stdio(server) : remote(server);
  };
  return unlessEmpty(
    Object.fromEntries(servers.map((server) => [server.name, { ...shape(server), ...server.fields }])),
  );
}
