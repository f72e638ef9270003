import { touchesPackage } from '../../../emit/servers/self-contained.js';
import type { LedgerEntry } from '../../../model/ledger.js';
import { type Server, valuesOf } from '../../../model/server.js';
import { SERVERS_FILE } from '../../../model/standard.js';
import { isFolder } from '../../../model/template.js';
import type { Result } from '../file.js';
import { type Case, isPortable, standaloneOf, traitsOf } from './case.js';

/** What the client's traits predict. It is never shown as a result. */
export function expectation(testCase: Case, entry: LedgerEntry): Result | undefined {
  const { route, plugin } = testCase;
  const traits = traitsOf(testCase);
  if (route === 'native' && !isPortable(plugin, entry)) return undefined;
  // A client with no loader for the standard may still find skills, or may refuse the package.
  if (entry.kind !== 'server') return traits && (entry.kind === 'hook' || entry.kind === 'lsp' ? 'ran' : 'loaded');
  const alone = standaloneOf(testCase, entry.name);
  if (route === 'native' && alone) {
    if (traits?.transports[alone.server.transport] === false) return 'unsupported';
    if (nativeObstacle(testCase, alone.server)) return 'failed';
  }
  return alone?.run.result === 'failed' ? 'failed' : 'ran';
}

/** Why the client's traits say that it cannot start this server from the portable package. */
export function nativeObstacle(testCase: Case, server: Server): string | undefined {
  const { label } = testCase.adapter;
  const traits = traitsOf(testCase);
  if (!traits) return `${label} has no loader for a portable ${SERVERS_FILE}.`;
  if (server.transport !== 'stdio' || !touchesPackage(server, testCase.plugin.files)) return undefined;
  const needsData = valuesOf(server).some(({ template }) => template.some((piece) => isFolder(piece, 'data')));
  if (traits.root === undefined) return `${label} does not tell a server the plugin's folder.`;
  return needsData && traits.data === undefined ? `${label} gives a server no data folder.` : undefined;
}
