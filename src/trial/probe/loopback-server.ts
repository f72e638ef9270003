import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

/** An HTTP server that only this machine can reach, by default on any free port. */
export async function serveOnLoopback(listener?: RequestListener, wantedPort = 0) {
  const server = createServer(listener).listen(wantedPort, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const close = () => {
    server.close().closeAllConnections();
    return once(server, 'close');
  };
  return { port, origin: `http://127.0.0.1:${port}`, close };
}
