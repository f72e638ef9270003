import { ADAPTERS } from '../adapters/index.js';
import type { Adapter } from './model/contract/adapter.js';

export type { BuildOptions, BuildReport } from './commands/build.js';
export type { CheckOptions } from './commands/check.js';
export type { ConvertCommandOptions as ConvertOptions, ConvertReport } from './commands/convert.js';
export type { DiffOptions, DiffReport } from './commands/diff.js';
export type { DoctorOptions, DoctorReport } from './commands/doctor.js';
export type { InitOptions, InitReport } from './commands/init.js';
export type { InspectOptions, InspectReport } from './commands/inspect.js';
export type { InstallOptions } from './commands/install.js';
export type { ListReport } from './commands/list.js';
export type { PackOptions, PackReport } from './commands/pack.js';
export type { RollbackOptions } from './commands/rollback.js';
export type { SecretOptions, SecretReport } from './commands/secret.js';
export type { SyncOptions } from './commands/sync.js';
export type { TargetsReport } from './commands/targets.js';
export type { TestOptions, TestReport } from './commands/test.js';
export type { UninstallOptions } from './commands/uninstall.js';
export type { UpdateOptions } from './commands/update.js';
export type { VerifyOptions, VerifyReport } from './commands/verify.js';
export { portableLayout } from './emit/portable-layout.js';
export type { PluginReport, Report, TargetReport } from './emit/report.js';
export type { InstallReport } from './install/report.js';
export type { Adapter, Layout } from './model/contract/adapter.js';
export type { Traits } from './model/contract/traits.js';
export type { Diagnostic } from './model/diagnostics/diagnostic.js';
export { PlugportError } from './model/diagnostics/error.js';
export type { LedgerEntry } from './model/ledger.js';

export interface LibraryOptions {
  /** Your own adapters. One with the id of a built-in adapter replaces it. */
  adapters?: readonly Adapter[];
}

type CommandFunction<Options, Result> = (adapters: readonly Adapter[], options: Options) => Promise<Result>;

/** The options may be left out only when none of them is required. */
type Parameters<Options> = Partial<Options> extends Options ? [options?: Options] : [options: Options];

/** Loads a command's code on its first call, so that a program pays only for the commands that it uses. */
function command<Options extends object, Result>(load: () => Promise<CommandFunction<Options, Result>>) {
  return async (...[given]: Parameters<Options & LibraryOptions>): Promise<Result> => {
    const options = (given ?? {}) as Options & LibraryOptions;
    const byId = new Map([...ADAPTERS, ...(options.adapters ?? [])].map((adapter) => [adapter.id, adapter]));
    return (await load())([...byId.values()], options);
  };
}

/** Writes a working plugin to start from. */
export const init = command(async () => (await import('./commands/init.js')).init);
/** Validates plugins against the standard, and finds what is valid and will not work. */
export const check = command(async () => (await import('./commands/check.js')).check);
/** Writes a bundle for each target, and the catalogs that make the output folder a marketplace. */
export const build = command(async () => (await import('./commands/build.js')).build);
/** Turns plugins in clients' own formats into portable packages. */
export const convert = command(async () => (await import('./commands/convert.js')).convert);
/** Describes each target's layouts and traits. */
export const targets = command(async () => (await import('./commands/targets.js')).targets);

/** Puts plugins into the clients on this machine, and checks that each took them. */
export const install = command(async () => (await import('./commands/install.js')).install);
/** Describes the plugins that plugport has installed. */
export const list = command(async () => (await import('./commands/list.js')).list);
/** Brings installed plugins to what their sources hold now. */
export const update = command(async () => (await import('./commands/update.js')).update);
/** Returns a plugin to the version before its last update. */
export const rollback = command(async () => (await import('./commands/rollback.js')).rollback);
/** Takes a plugin out of the clients. */
export const uninstall = command(async () => (await import('./commands/uninstall.js')).uninstall);
/** Makes this machine match the project's lock file. */
export const sync = command(async () => (await import('./commands/sync.js')).sync);
/** Compares the clients with the receipts. */
export const doctor = command(async () => (await import('./commands/doctor.js')).doctor);
/** Keeps the secret inputs of confined plugins in the system's keyring. */
export const secret = command(async () => (await import('./commands/secret.js')).secret);

/** Runs plugins in the real clients, and reports what each one loaded. */
export const test = command(async () => (await import('./commands/test.js')).test);
/** Writes a release: reproducible archives, their sums and a manifest. */
export const pack = command(async () => (await import('./commands/pack.js')).pack);
/** Checks a release against its sums, manifest and signature. */
export const verify = command(async () => (await import('./commands/verify.js')).verify);
/** Tells what plugins can do, without running anything. */
export const inspect = command(async () => (await import('./commands/inspect.js')).inspect);
/** Compares two versions, and tells whether the new one can do more. */
export const diff = command(async () => (await import('./commands/diff.js')).diff);
