import fs, { cpSync, existsSync, rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';
import { contentsOf, jsonIn, newFolder, pathsIn } from '../support/folders.js';
import { newMachine, writeEdition } from './machine.js';

const WRITES = [
  'writeFileSync',
  'copyFileSync',
  'cpSync',
  'renameSync',
  'mkdirSync',
  'rmSync',
  'rmdirSync',
  'chmodSync',
  'chownSync',
];

/**
 * Runs `work` with its nth write broken off halfway. In the mode `kill` no later write happens either, which leaves
 * the disk as a killed process would; in the mode `fail` the later ones work. Gives whether it came to that write.
 */
export async function breakingWrite(nth, mode, work) {
  const real = { ...fs };
  let [count, isInside, isOver] = [0, false, false];
  const halfway = {
    writeFileSync: (path, data) => real.writeFileSync(path, data.slice(0, data.length / 2)),
    rmSync(path) {
      const [first] = real.statSync(path).isDirectory() ? pathsIn(path) : [];
      if (first) real.unlinkSync(join(path, first));
    },
  };
  for (const name of WRITES) {
    fs[name] = (...args) => {
      // This process lives on, so a lock that it left would never go stale.
      const isLock = /[/\\]lock(?:-holder)?$/.test(args[0]);
      if (isInside || isOver || isLock) return real[name](...args);
      isInside = true;
      try {
        if (++count === nth) halfway[name]?.(...args);
        if (count < nth || (count > nth && mode === 'fail')) return real[name](...args);
        throw Object.assign(new Error('no space left'), { code: 'ENOSPC', syscall: 'write', path: args[0] });
      } finally {
        isInside = false;
      }
    };
  }
  syncBuiltinESMExports();
  try {
    await work().catch((error) => {
      if (error.code !== 'ENOSPC') throw error;
    });
  } finally {
    isOver = true;
    for (const name of WRITES) fs[name] = real[name];
    syncBuiltinESMExports();
  }
  return count >= nth;
}

const SETTINGS = {
  '.hermes/config.yaml': '# Mine\nmodel: x\n',
  '.kiro/powers/data/demo/note': 'kept',
};

/** Each operation, after what sets it up. */
export const OPERATIONS = {
  install: async (machine, source, targets) => () => machine.install(source, targets),
  async update(machine, source, targets) {
    await machine.install(source, targets);
    writeEdition('second', source);
    return () => machine.update();
  },
  async rollback(machine, source, targets) {
    await (await OPERATIONS.update(machine, source, targets))();
    return () => machine.rollback();
  },
  async uninstall(machine, source, targets) {
    await machine.install(source, targets);
    return () => machine.uninstall();
  },
};

/** Breaks an operation at each of its writes in turn, lets the next run recover, and compares every byte. */
export async function expectOldOrNew(operation, mode, targets) {
  const machine = newMachine(SETTINGS);
  const run = await OPERATIONS[operation](machine, writeEdition('first'), targets);
  const start = newFolder();
  cpSync(machine.root, start, { recursive: true });
  const before = stateOf(machine, targets);
  expect((await run()).ok).toBe(true);
  const after = stateOf(machine, targets);
  for (const target of targets) expect(after.clients[target]).not.toEqual(before.clients[target]);

  const outcomes = new Set();
  for (let nth = 1; ; nth++) {
    rmSync(machine.root, { recursive: true });
    cpSync(start, machine.root, { recursive: true });
    if (!(await breakingWrite(nth, mode, run))) break;
    await machine.list();
    const { clients, rest } = stateOf(machine, targets);
    const sides = targets.map((target) =>
      [before, after].find((side) => isDeepStrictEqual(side.clients[target], clients[target])),
    );
    // A failure costs one client its change. A kill leaves all of them on one side.
    const side = sides.includes(after) ? after : before;
    for (const [index, target] of targets.entries()) {
      expect(clients[target], `${target} after write ${nth}`).toEqual(
        ((mode === 'fail' && sides[index]) || side).clients[target],
      );
      outcomes.add(sides[index]);
    }
    if (sides.every((each) => each === side)) expect(rest, `the store after write ${nth}`).toEqual(side.rest);
  }
  expect(outcomes.size).toBe(2);
}

function stateOf({ root, home, store, settings }, targets) {
  const homes = { vscode: relative(home, settings).split(sep)[0], opencode: '.config' };
  const files = Object.entries(contentsOf(root)).filter(
    ([path]) => !path.endsWith('/receipt.json') && !path.endsWith('scaffolding.json'),
  );
  const receiptFile = join(store, 'plugins/demo/receipt.json');
  const { placements = {}, copies = [], ...receipt } = existsSync(receiptFile) ? jsonIn(receiptFile) : {};
  const ownerOf = (path) =>
    targets.find((target) => path.includes(`/targets/${target}/`) || path.includes(`/${target}/plugins/`)) ??
    targets.find((target) => path.startsWith(`home/${homes[target] ?? `.${target}`}/`));
  const ownedBy = (target) => Object.fromEntries(files.filter(([path]) => ownerOf(path) === target));
  return {
    clients: Object.fromEntries(
      targets.map((target) => [target, { files: ownedBy(target), placement: placements[target] }]),
    ),
    rest: { files: ownedBy(undefined), receipt, copies: copies.map(({ digest }) => digest) },
  };
}
