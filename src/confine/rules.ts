import type { RunGrant } from '../model/confinement.js';
import { hostFits } from '../review/policy/hosts.js';
import { fits } from '../review/wildcards.js';

export function grantsVariable({ secrets = [], denied }: RunGrant, name: string): boolean {
  const hits = (rule: string) => fits(rule, name);
  return secrets.some(hits) && !denied?.secrets?.some(hits);
}

export const grantsTool = (tools: readonly string[] | undefined, name: unknown) =>
  !tools || (typeof name === 'string' && tools.some((rule) => fits(rule, name)));

/** `address` is `host:port`. No wildcard stands for a private address. */
export function grantsHost({ hosts, denied }: RunGrant, address: string, isPrivate = false): boolean {
  const hits = (rule: string) => hostFits(rule, address);
  return hosts.some((rule) => hits(rule) && !(isPrivate && rule === '*')) && !denied?.hosts?.some(hits);
}

/** The ports of this machine that are granted by number. A program reaches those with any protocol. */
export function loopbackPorts(hosts: readonly string[]): number[] {
  const ports = hosts.map((rule) => Number(/^(?:localhost|127\.0\.0\.1):(\d+)$/i.exec(rule)?.[1]));
  // Only root could listen on a lower one.
  return [...new Set(ports.filter((port) => port >= 1024))];
}
