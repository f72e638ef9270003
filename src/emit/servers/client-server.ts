import { type JsonObject, unlessEmpty } from '../../base/text/json.js';
import type { ClientRemote, ClientServer, ClientStdio } from '../../model/contract/client-server.js';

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
