import { existsSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { CommandLine } from '../../base/process/process.js';
import { runProgramSync } from '../../base/process/run-program.js';
import { findCommand } from '../../base/process/search-path.js';
import { pathWithin } from '../../base/tree/disk.js';

export interface Confinement {
  /** The one folder that can be written. */
  scratch: string;
  /** Programs that must work although they lie in a hidden folder, as found on `PATH`. */
  programs: readonly string[];
  /** Files and folders to show, read-only, although they lie in a hidden folder. */
  visible: readonly string[];
  /** Folders to hide beside the usual ones. */
  hidden: readonly string[];
  network: boolean;
  /** For a client that reserves more than the usual limit. */
  memoryGb?: number;
}

const PRIVATE_FOLDERS = ['/home', '/root', '/tmp', '/var/tmp', '/run', '/mnt', '/media'];
const NAMESPACES = ['--unshare-pid', '--unshare-ipc', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'];
const READ_ONLY_ROOT = ['--ro-bind', '/', '/'];
const CPU_SECONDS = 120;
// Writable memory counts whether or not it is used, and Node 24 reserves half a gigabyte for each thread.
const MEMORY_GB = 4;

/** Why bubblewrap cannot be used here, if it cannot. */
export function bubblewrapObstacle(path: string): string | undefined {
  if (process.platform !== 'linux') return 'bubblewrap runs only on Linux';
  const missing = ['bwrap', 'prlimit'].find((command) => !findCommand([command], path));
  if (missing) return `${missing} is not on PATH`;
  const trial = [...NAMESPACES, '--unshare-net', ...READ_ONLY_ROOT, '--proc', '/proc', process.execPath, '--version'];
  const { status, stderr, error } = runProgramSync('bwrap', trial, { env: { PATH: path } }) ?? {};
  return status === 0 ? undefined : `bwrap failed (${error?.message ?? stderr?.trim()})`;
}

export function underBubblewrap(commandLine: CommandLine, confinement: Confinement): CommandLine {
  const { scratch, network, memoryGb = MEMORY_GB } = confinement;
  const hidden = outermost(
    [...PRIVATE_FOLDERS, homedir(), tmpdir(), ...confinement.hidden]
      .filter(existsSync)
      .map((folder) => realpathSync(folder))
      .filter((folder) => folder !== '/'),
  );
  const isHidden = (path: string) => hidden.some((folder) => isBelow(folder, path));
  const programs = confinement.programs.map((program) => installationOf(realpathSync(program), hidden));
  // With systemd, the resolver's configuration is a link into /run.
  const resolver = network && existsSync('/etc/resolv.conf') ? [realpathSync('/etc/resolv.conf')] : [];
  const visible = outermost([...confinement.visible, ...programs, ...resolver].filter(isHidden));
  const links = new Set(
    confinement.programs.filter(
      (path) => isHidden(path) && !visible.some((shown) => pathWithin(shown, path) !== undefined),
    ),
  );

  return [
    // For each process. Address space is left alone: clients reserve far more of it still.
    'prlimit',
    ...[`--data=${memoryGb * 2 ** 30}`, `--cpu=${CPU_SECONDS}`],
    'bwrap',
    ...NAMESPACES,
    ...(network ? [] : ['--unshare-net']),
    ...[...READ_ONLY_ROOT, '--dev', '/dev', '--proc', '/proc'],
    ...hidden.flatMap((folder) => ['--tmpfs', folder]),
    ...visible.flatMap((path) => ['--ro-bind', path, path]),
    ...[...links].flatMap((path) => ['--symlink', realpathSync(path), path]),
    ...['--bind', scratch, scratch],
    // Several clients write to /tmp whatever TMPDIR says. It is private, and goes with the run.
    ...hidden.filter((folder) => folder !== '/tmp').flatMap((folder) => ['--remount-ro', folder]),
    '--',
    ...commandLine,
  ];
}

/** The outermost `node_modules` around a file, where its dependencies are too. */
export function modulesAround(file: string): string | undefined {
  return /^.*?[\\/]node_modules(?=[\\/])/.exec(file)?.[0];
}

/** What a program needs to run: its npm packages, a prefix of its own such as nvm's, or just itself. */
function installationOf(program: string, hidden: readonly string[]): string {
  const prefix = dirname(dirname(program));
  // A folder as shallow as ~/.local or ~/.cargo holds the user's data too.
  const isShared = [...hidden, homedir()].some((folder) => folder === prefix || folder === dirname(prefix));
  const isPrefix = basename(dirname(program)) === 'bin' && existsSync(join(prefix, 'lib')) && !isShared;
  return modulesAround(program) ?? (isPrefix ? prefix : program);
}

const isBelow = (folder: string, path: string) => Boolean(pathWithin(folder, path));

function outermost(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((path) => !paths.some((other) => isBelow(other, path)));
}
