import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { unique } from '../../base/lists.js';
import { dataHome, thisMachine } from '../../base/machine.js';
import { isWithinAny } from '../../base/process/bubblewrap.js';
import { findCommand } from '../../base/process/search-path.js';
import { filterEntries, mapValues, own } from '../../base/text/json.js';
import { type ConfinedStart, type RunGrant, SESSION_VARIABLE, type WrapperOrders } from '../../model/confinement.js';
import { PROJECT } from '../../model/language-server.js';
import { renderTemplate, type Template } from '../../model/template.js';
import { grantsVariable } from '../rules.js';
import { storedSecret } from './secrets.js';

/** One start of a program: all that it is to see. */
export interface Preparation {
  commandLine: string[];
  cwd: string;
  env: Record<string, string>;
  read: Mount[];
  write: Mount[];
  /** The files on `PATH` that it needs, wherever they are installed. */
  programs: string[];
  /** Folders that must exist, though they show nothing that is not granted. */
  blank: string[];
}

export interface Mount {
  path: string;
  real: string;
}

/** These say nothing about the user that the paths do not. */
const HARMLESS = /^(?:LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|NO_COLOR|USER|LOGNAME)$/;
const INTERPRETERS = ['node', 'python3', 'bash'];

export function prepareLaunch(orders: WrapperOrders, start: ConfinedStart, folder: string): Preparation {
  const outer = process.env as Record<string, string>;
  const { grant } = orders;
  const root = resolve(folder, '../..');
  const data = dataFolder(start);
  const project = realpathSync(own(outer, start.projectVariable ?? '') || '.');
  const granted = filterEntries(outer, (name) => HARMLESS.test(name) || grantsVariable(grant, name));
  // A hook runs anew for each event, and may keep notes for the next in its temporary folder.
  const TMPDIR = start.kind === 'hook' ? join(data, '.home', 'tmp') : '/tmp';
  const given = { ...granted, ...surroundings(data), TMPDIR };

  const inputs = mapValues(start.inputs, ({ variable, required, default: fallback }, name) => {
    const isOurs = name === SESSION_VARIABLE;
    // Some clients pass their placeholder on as text when the user has not set the variable.
    const passed = [variable, name]
      .map((each) => own(outer, each ?? ''))
      .find((each) => each && each !== `\${${name}}`);
    const stored = () => (start.kind === 'server' ? storedSecret(orders, name, folder) : undefined);
    const value = (isOurs || grantsVariable(grant, name) ? (passed ?? stored()) : undefined) ?? fallback;
    if (required && !value) console.error(`This server needs ${name}, which is not set or not granted.`);
    return value;
  });
  const input = (name: string) => (name === PROJECT ? project : (own(inputs, name) ?? own(given, name) ?? ''));
  const expand = (template: Template) => renderTemplate(template, { root, data, input });

  const write = [{ path: data, real: data }, ...mounts(grant, grant.write)];
  const programs = [process.execPath, ...programsOnPath([...start.programs, ...INTERPRETERS], write)];

  return {
    commandLine: [start.command, ...start.args].map(expand),
    cwd: start.cwd ? resolve(expand(start.cwd)) : realpathSync('.'),
    env: { ...given, ...mapValues(start.env, expand), PLUGIN_ROOT: root, PLUGIN_DATA: data },
    read: [{ path: root, real: root }, ...environmentsOf(programs), ...mounts(grant, grant.read)],
    write,
    programs,
    blank: [homedir(), project, realpathSync('.')],
  };
}

function dataFolder({ data: { variable = '', path } }: ConfinedStart): string {
  const named = own(process.env, variable) ?? '';
  const folder = isAbsolute(named) ? named : join(dataHome(thisMachine()), path);
  mkdirSync(folder, { recursive: true });
  return realpathSync(folder);
}

/** The home keeps its path, so that `~/notes` means the granted folder. What tools would keep there goes into the data. */
function surroundings(data: string): Record<string, string> {
  const kept = join(data, '.home');
  return {
    PATH: [process.env.PATH, dirname(process.execPath), '/usr/bin', '/bin'].filter(Boolean).join(delimiter),
    HOME: homedir(),
    XDG_CACHE_HOME: join(kept, 'cache'),
    XDG_DATA_HOME: join(kept, 'share'),
    XDG_STATE_HOME: join(kept, 'state'),
    npm_config_cache: join(kept, 'cache', 'npm'),
    npm_config_update_notifier: 'false',
  };
}

/** A version manager's shim needs the user's home, so the search inside passes on to the next program of its name. */
const SHIM = /\/(?:shims|\.volta\/bin)\/[^/]*$/;

/** Programs that start another. */
const PARTNERS = new Map([
  ['uvx', 'uv'],
  ['npx', 'npm'],
]);

function programsOnPath(commands: readonly string[], write: readonly Mount[]): string[] {
  // Where the plugin can write, it could plant a link to whatever it wants to see.
  const writable = write.flatMap(({ path, real }) => [path, real]);
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !isWithinAny(writable, folder));
  const wanted = commands.flatMap((command) => [command, PARTNERS.get(command) ?? command]);
  const isReal = (file?: string) => file !== undefined && !SHIM.test(file) && !SHIM.test(realpathSync(file));
  return unique(wanted).flatMap(
    (command) => folders.map((folder) => findCommand([command], folder)).find(isReal) ?? [],
  );
}

/** A Python virtual environment is only links, beside the packages that make it what it is. */
function environmentsOf(programs: readonly string[]): Mount[] {
  const prefixes = unique(programs.map((program) => dirname(dirname(program))));
  const isEnvironment = (prefix: string) => prefix !== homedir() && existsSync(join(prefix, 'pyvenv.cfg'));
  return prefixes.filter(isEnvironment).map((path) => ({ path, real: realpathSync(path) }));
}

function mounts({ realPaths }: RunGrant, paths: readonly string[]): Mount[] {
  return paths.flatMap((written) => {
    const path = written.replace(/^~/, () => homedir());
    if (path !== written && !existsSync(path)) mkdirSync(path, { recursive: true });
    if (!existsSync(path)) return [];
    const real = realpathSync(path);
    if (path === written && real !== (own(realPaths, path) ?? path))
      throw new Error(
        `${path} now leads to ${real}, which was not granted. Install the plugin again under its policy.`,
      );
    return [{ path, real }];
  });
}
