import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, sep } from 'node:path';
import semver from 'semver';
import { findCommand } from '../../base/process/search-path.js';
import { parseObject } from '../../base/text/json-output.js';
import { nodeRuntime, type Program } from '../../model/contract/program.js';
import { binFolder, isInstalled, programFolder } from './cache.js';

export interface LocatedClient {
  from: 'PATH' | 'cache';
  /** Its command. */
  file: string;
  /** A `PATH` on which its command means this copy. */
  path: string;
  /** Its package's version. A copy that is not from npm has to be asked. */
  version?: string;
}

/** Every copy of a client, the preferred first: the one on `PATH`, the pinned version, then the newest. */
export function locateClient(program: Program, { path, cache }: { path: string; cache: string }): LocatedClient[] {
  const file = findCommand([program.command], path);
  const cached = cachedVersions(program, cache).map((version): LocatedClient => {
    const bin = binFolder(cache, { ...program, version });
    const runtime = isInstalled(cache, nodeRuntime) ? [binFolder(cache, nodeRuntime)] : [];
    return { from: 'cache', file: join(bin, program.command), path: [bin, ...runtime, path].join(delimiter), version };
  });
  return file ? [{ from: 'PATH', file, path, version: packageVersionOf(program, file) }, ...cached] : cached;
}

function cachedVersions(program: Program, cache: string): string[] {
  const folder = dirname(programFolder(cache, program));
  const versions = (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith(`${program.command}@`))
    .map((name) => name.slice(program.command.length + 1))
    .filter((version) => semver.valid(version) && isInstalled(cache, { ...program, version }));
  return semver.rsort(versions).sort((a, b) => Number(b === program.version) - Number(a === program.version));
}

function packageVersionOf(program: Program, file: string): string | undefined {
  const real = realpathSync(file);
  const marker = join(sep, 'node_modules', program.package, sep);
  const at = real.lastIndexOf(marker);
  const manifest = join(real.slice(0, at), marker, 'package.json');
  return at >= 0 && existsSync(manifest)
    ? parseObject<{ version?: string }>(readFileSync(manifest, 'utf8'))?.version
    : undefined;
}

export function missingCompanion({ companion }: Program, path: string): string | undefined {
  return companion && !findCommand(companion.commands, path) ? companion.label : undefined;
}
