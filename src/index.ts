import { ADAPTERS } from '../adapters/index.js';
import * as buildCommand from './commands/build.js';
import * as checkCommand from './commands/check.js';
import * as convertCommand from './commands/convert.js';
import * as initCommand from './commands/init.js';
import * as targetsCommand from './commands/targets.js';
import type { Adapter } from './model/adapter.js';

export type { BuildOptions, BuildReport } from './commands/build.js';
export type { CheckOptions } from './commands/check.js';
export type { ConvertCommandOptions as ConvertOptions, ConvertReport } from './commands/convert.js';
export type { InitOptions, InitReport } from './commands/init.js';
export type { PluginReport, Report, TargetReport } from './commands/report.js';
export type { TargetsReport } from './commands/targets.js';
export type { Diagnostic } from './diagnostics/diagnostic.js';
export { PlugportError } from './diagnostics/error.js';
export { portableLayout } from './emit/portable-layout.js';
export type { Adapter, Layout } from './model/adapter.js';
export type { LedgerEntry } from './model/ledger.js';
export type { Traits } from './model/traits.js';

export interface LibraryOptions {
  /** Your own adapters. One with the id of a built-in adapter replaces it. */
  adapters?: readonly Adapter[];
}

function withAdapters<Options extends object, Result>(
  command: (adapters: readonly Adapter[], options: Options) => Promise<Result>,
) {
  return (options = {} as Options & LibraryOptions): Promise<Result> => {
    const byId = new Map([...ADAPTERS, ...(options.adapters ?? [])].map((adapter) => [adapter.id, adapter]));
    return command([...byId.values()], options);
  };
}

/** Validates plugins against the standard, and finds what is valid and will not work. */
export const check = withAdapters(checkCommand.check);

/** Writes a bundle for each target, and the catalogs that make the output folder a marketplace. */
export const build = withAdapters(buildCommand.build);

/** Turns plugins in clients' own formats into portable packages. */
export const convert = withAdapters(convertCommand.convert);

/** Writes a working plugin to start from. */
export const init = withAdapters(initCommand.init);

/** Describes each target's layouts and traits. */
export const targets = withAdapters(targetsCommand.targets);
