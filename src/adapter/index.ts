// Published as `plugport/adapter`: the contract, and what a layout is written with. A name added here stays for good.
// The other files of this folder serve the built-in adapters. They are apart so that a command loads only what it uses.

export { textFile } from '../base/tree/file.js';
export { metadata } from '../emit/fields.js';
export { portableLayout } from '../emit/portable-layout.js';
export { serverMap, stdioShape, typedRemoteShape } from '../emit/servers/client-server.js';
export type { Adapter, Layout, Remark } from '../model/contract/adapter.js';
export type { ClientServer, ClientStdio } from '../model/contract/client-server.js';
export type { Draft } from '../model/contract/draft.js';
export type { Claim, Installer, Machine, Sighting, Site } from '../model/contract/installer.js';
export type { Probe, ProbedPlugin } from '../model/contract/probe.js';
export type { Program } from '../model/contract/program.js';
export type { Sandbox } from '../model/contract/sandbox.js';
export { CONFORMING, type Traits } from '../model/contract/traits.js';
export { type Change, degraded, dropped, translated } from '../model/ledger.js';
export type { Input, Plugin } from '../model/plugin.js';
export type { Server } from '../model/server.js';
