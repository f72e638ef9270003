import { existsSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import {
  installationOf,
  linkMounts,
  MEMORY_GB,
  NAMESPACES,
  outermost,
  PRIVATE_FOLDERS,
  procMounts,
} from '../../base/process/bubblewrap.js';
import type { CommandLine } from '../../base/process/process.js';
import { pathWithin } from '../../base/tree/disk.js';

export interface Walls {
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
  /** Bubblewrap must work inside too. */
  nests?: boolean;
}

const CPU_SECONDS = 120;

export function underBubblewrap(commandLine: CommandLine, walls: Walls): CommandLine {
  const { scratch, network, memoryGb = MEMORY_GB } = walls;
  const hidden = outermost(
    [...PRIVATE_FOLDERS, homedir(), tmpdir(), ...walls.hidden]
      .filter(existsSync)
      .map((folder) => realpathSync(folder))
      .filter((folder) => folder !== '/'),
  );
  const isHidden = (path: string) => hidden.some((folder) => pathWithin(folder, path));
  const programs = walls.programs.map((program) => installationOf(program, hidden));
  // With systemd, the resolver's configuration is a link into /run.
  const resolver = network && existsSync('/etc/resolv.conf') ? [realpathSync('/etc/resolv.conf')] : [];
  const visible = outermost([...walls.visible, ...programs, ...resolver].filter(isHidden));
  // Root without capabilities cannot make a user namespace of its own.
  const asUser = walls.nests && process.getuid?.() === 0 ? ['--unshare-user', '--uid', '1000', '--gid', '1000'] : [];

  return [
    // For each process. Address space is left alone: clients reserve far more of it still.
    'prlimit',
    ...[`--data=${memoryGb * 2 ** 30}`, `--cpu=${CPU_SECONDS}`],
    'bwrap',
    ...NAMESPACES,
    ...asUser,
    ...(network ? [] : ['--unshare-net']),
    ...['--ro-bind', '/', '/', '--dev', '/dev', ...procMounts()],
    ...hidden.flatMap((folder) => ['--tmpfs', folder]),
    ...visible.flatMap((path) => ['--ro-bind', path, path]),
    ...linkMounts(walls.programs.filter(isHidden), visible),
    ...['--bind', scratch, scratch],
    // Several clients write to /tmp whatever TMPDIR says. It is private, and goes with the run.
    ...hidden.filter((folder) => folder !== '/tmp').flatMap((folder) => ['--remount-ro', folder]),
    '--',
    ...commandLine,
  ];
}
