import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../adapters/index.js';
import { pathsIn, projectRoot, textIn } from './support/folders.js';

const files = ['src', 'adapters'].flatMap((folder) =>
  pathsIn(posix.join(projectRoot, folder))
    .filter((path) => path.endsWith('.ts'))
    .map((path) => `${folder}/${path}`),
);

const imports = files.flatMap((from) =>
  [...textIn(projectRoot, from).matchAll(/(?:(import|export) (type )?[^;']*from |import\()'(\.[^']*)\.js'/g)].map(
    ([, statement, typeOnly, path]) => ({
      from,
      to: `${posix.join(posix.dirname(from), path)}.ts`,
      isStatic: Boolean(statement && !typeOnly),
    }),
  ),
);

const importersOf = (folder) => [
  ...new Set(
    imports.filter(({ from, to }) => to.startsWith(folder) && !from.startsWith(folder)).map(({ from }) => from),
  ),
];

test('only the entry points know the adapters', () => {
  expect(importersOf('adapters/').sort()).toEqual(['src/cli/main.ts', 'src/cli/worker.ts', 'src/index.ts']);
});

test('nothing imports the command line, and only the entry points import commands', () => {
  expect(importersOf('src/cli/')).toEqual([]);
  expect(importersOf('src/commands/').filter((from) => !from.startsWith('src/cli/'))).toEqual(['src/index.ts']);
});

test('no module needs itself in order to load', () => {
  const loaded = new Set();
  const cycles = [];
  const load = (file, chain) => {
    if (chain.includes(file)) return cycles.push([...chain.slice(chain.indexOf(file)), file].join(' > '));
    if (loaded.has(file)) return;
    for (const { to } of imports.filter(({ from, isStatic }) => isStatic && from === file)) load(to, [...chain, file]);
    loaded.add(file);
  };
  for (const file of files) load(file, []);
  expect(cycles).toEqual([]);
});

test('the core names no client, but in help and hints', () => {
  const clientIds = ADAPTERS.map(({ id }) => id).filter((id) => id !== 'portable');
  const names = (file) => clientIds.filter((id) => textIn(projectRoot, file).includes(`'${id}'`));
  expect(files.filter((file) => file.startsWith('src/') && names(file).length > 0)).toEqual([]);
});
