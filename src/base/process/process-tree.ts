import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { runProgramSync } from './run-program.js';

/** Ends a process that leads its own group, with the members of that group and descendants that left it. */
export function endProcessTree(leader: number): void {
  if (process.platform === 'win32') {
    runProgramSync('taskkill', ['/pid', String(leader), '/t', '/f']);
    return;
  }
  for (const pid of [leader, ...descendantsOfGroup(leader)]) {
    kill(-pid);
    if (pid !== leader) kill(pid);
  }
}

/** Ends the daemons that work in a folder, which no parent leads to any more. Only Linux can tell. */
export function endDaemonsIn(folder: string): void {
  if (process.platform !== 'linux') return;
  for (const { pid, hasTerminal } of processTable()) {
    const cwd = hasTerminal ? undefined : unlessGone(() => readlinkSync(`/proc/${pid}/cwd`));
    if (cwd && `${cwd}/`.startsWith(`${folder}/`)) kill(pid);
  }
}

/** Slim Linux images have no `ps`. */
function processTable(): { pid: number; parent: number; group: number; hasTerminal: boolean }[] {
  const listing =
    process.platform === 'linux'
      ? readdirSync('/proc')
          .filter((name) => /^\d+$/.test(name))
          .map(procRow)
          .join('\n')
      : (spawnSync('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid=,tty='], { encoding: 'utf8' }).stdout ?? '');
  return [...listing.matchAll(/(\d+) +(\d+) +(\d+) +(\S+)/g)].map(([, pid, parent, group, terminal]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    hasTerminal: !/^[0?]+$/.test(terminal ?? ''),
  }));
}

function procRow(pid: string): string {
  const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '';
  const [, parent, group, , terminal] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return stat && `${pid} ${parent} ${group} ${terminal}`;
}

function descendantsOfGroup(leader: number): number[] {
  const rows = processTable();
  const found = new Set(rows.filter((row) => row.group === leader).map((row) => row.pid));
  // Iterating over a set also visits what is added on the way.
  for (const pid of found) for (const row of rows) if (row.parent === pid) found.add(row.pid);
  return [...found];
}

function kill(target: number): void {
  unlessGone(() => process.kill(target, 'SIGKILL'));
}

/** A process may end at any moment, lead no group, or be another user's. */
function unlessGone<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
