// For describing a client's project folder, and its formats for a single server.

export type { ProjectLayout } from '../model/contract/project-layout.js';
export type { DescribedServer, ServerFormat, ServerReading } from '../model/contract/server-format.js';
export { ledgerEntry } from '../model/ledger.js';
export type { Settings } from '../model/settings.js';
