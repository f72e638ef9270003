// Lets a confined program reach its granted hosts. It is a script of its own, which the wrapper loads when needed.

import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { connect, isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { type PrepareRequestFunction, RequestError, Server } from 'proxy-chain';
import type { RunGrant } from '../../model/confinement.js';
import type { NoteRefusal } from '../refusals.js';
import { grantsHost } from '../rules.js';
import type { Network } from './sandboxing.js';

const FORBIDDEN = 403;
const BAD_GATEWAY = 502;

const withPort = (host: string, port: number) => `${isIPv6(host) ? `[${host}]` : host}:${port}`;

export function openNetwork(grant: RunGrant, note: NoteRefusal): Network {
  const prepareRequestFunction: PrepareRequestFunction = async ({ hostname, port, isHttp }) => {
    const addresses = await grantedAddresses(
      grant,
      note,
      hostname.replace(/^\[|\]$/g, ''),
      port || (isHttp ? 80 : 443),
    );
    // The connection goes to the addresses that were judged, whatever the name gives next time.
    const pinned = (_name: string, { all }: { all?: boolean }, answer: (...result: unknown[]) => void) =>
      all ? answer(null, addresses) : answer(null, addresses[0]?.address, addresses[0]?.family);
    return { dnsLookup: pinned as never };
  };
  const { server } = new Server({ prepareRequestFunction });
  return {
    proxy: (socket) => void server.emit('connection', socket),
    forward(socket, port) {
      if (!['localhost', '127.0.0.1'].some((host) => grantsHost(grant, withPort(host, port), true)))
        return void socket.destroy();
      const outer = connect({ host: 'localhost', port, allowHalfOpen: true, autoSelectFamily: true });
      outer.on('error', () => socket.destroy()).pipe(socket);
      socket.on('error', () => outer.destroy()).pipe(outer);
    },
  };
}

export async function grantedAddresses(
  grant: RunGrant,
  note: NoteRefusal,
  host: string,
  port: number,
  resolve = (name: string): Promise<LookupAddress[]> => lookup(name, { all: true }),
): Promise<LookupAddress[]> {
  const refuse = (kind: 'host' | 'address', name: string) => {
    note(kind, withPort(name, port));
    return new RequestError(`The user has not granted this plugin the ${kind} ${withPort(name, port)}.`, FORBIDDEN);
  };
  // Before the name is looked up, since a lookup carries it out of the machine.
  if (!grantsHost(grant, withPort(host, port))) throw refuse('host', host);
  const found = await resolve(host).catch(({ code }) => {
    throw new RequestError(`${host} was not found: ${code}.`, BAD_GATEWAY);
  });
  const granted = found.filter(({ address }) => {
    const parsed = ipaddr.process(address);
    const [range, exact] = [parsed.range(), withPort(parsed.toString(), port)];
    if (range === 'unicast') return grantsHost({ ...grant, hosts: ['*'] }, exact);
    return (
      grantsHost(grant, exact, true) || (range === 'loopback' && grantsHost(grant, withPort('localhost', port), true))
    );
  });
  if (granted.length === 0) throw refuse('address', found[0]?.address ?? host);
  return granted;
}
