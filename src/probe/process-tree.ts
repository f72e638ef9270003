import { spawnSync } from 'node:child_process';

/** Ends a process that leads its own group, with the members of that group and descendants that left it. */
export function endProcessTree(leader: number): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(leader), '/t', '/f']);
    return;
  }
  for (const pid of [leader, ...descendantsOfGroup(leader)]) {
    kill(-pid);
    if (pid !== leader) kill(pid);
  }
}

function descendantsOfGroup(leader: number): number[] {
  const listing = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8' }).stdout ?? '';
  const rows = [...listing.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
  const found = new Set(rows.filter((row) => row.group === leader).map((row) => row.pid));
  // Iterating over a set also visits what is added on the way.
  for (const pid of found) for (const row of rows) if (row.parent === pid) found.add(row.pid);
  return [...found];
}

function kill(target: number): void {
  try {
    process.kill(target, 'SIGKILL');
  } catch {
    // It has ended already, or leads no group.
  }
}
