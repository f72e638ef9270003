import { posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ADAPTERS } from '../adapters/index.js';
import { groupBy } from '../src/base/lists.js';
import { pathsIn, projectRoot, textIn } from './support/folders.js';

/** From the bottom up. A folder imports only from rows before its own. */
const LAYERS = [
  ['base'],
  ['model'],
  ['source'],
  ['read'],
  ['emit'],
  ['review'],
  ['pack', 'confine'],
  ['install', 'in-place'],
  ['trial', 'team'],
  ['adapter'],
  ['commands'],
  ['cli'],
];
const ENTRY_POINTS = ['src/cli/main.ts', 'src/cli/worker.ts', 'src/index.ts'];

const sources = Object.fromEntries(
  ['src', 'adapters']
    .flatMap((folder) => pathsIn(posix.join(projectRoot, folder)).map((path) => `${folder}/${path}`))
    .filter((path) => path.endsWith('.ts'))
    .map((path) => [path, textIn(projectRoot, path)]),
);

const IMPORT = /(?:\b(?:import|export) (type )?[^;']*from |\bimport (?=')|\b(import\())'(\.[^']*)\.js'/g;

function importsOf(files) {
  return Object.entries(files).flatMap(([from, text]) =>
    [...text.matchAll(IMPORT)]
      .map(([, typeOnly, dynamic, path]) => ({
        from,
        to: `${posix.join(posix.dirname(from), path)}.ts`,
        isStatic: !typeOnly && !dynamic,
      }))
      .filter(({ to }) => /^(?:src|adapters)\//.test(to)),
  );
}

const folderOf = (file) => file.split('/')[1];
const layerOf = (file) => LAYERS.findIndex((row) => file.startsWith('src/') && row.includes(folderOf(file)));
const shown = ({ from, to }) => `${from} > ${to}`;

function upwardImports(imports) {
  return imports
    .filter(({ from, to }) => from.startsWith('src/') && !(ENTRY_POINTS.includes(from) && to === 'adapters/index.ts'))
    .filter(({ from, to }) => from !== 'src/index.ts' && folderOf(from) !== folderOf(to))
    .filter(({ from, to }) => layerOf(to) < 0 || layerOf(to) >= layerOf(from))
    .map(shown);
}

function importsAroundTheDoor(imports) {
  return imports
    .filter(({ from, to }) => from.startsWith('adapters/') && !/^(?:adapters|src\/adapter)\//.test(to))
    .map(shown);
}

function circlesIn(edges) {
  const next = groupBy(edges, ({ from }) => from);
  const done = new Set();
  const circles = new Set();
  const visit = (node, chain) => {
    if (chain.includes(node)) return circles.add([...chain.slice(chain.indexOf(node)), node].join(' > '));
    if (done.has(node)) return;
    for (const { to } of next.get(node) ?? []) visit(to, [...chain, node]);
    done.add(node);
  };
  for (const node of next.keys()) visit(node, []);
  return [...circles];
}

/** At any depth of the core, an import counts between the two neighbouring folders where the paths part. */
function folderCircles(imports) {
  const edges = imports.flatMap(({ from, to }) => {
    const [a, b] = [from, to].map((file) => posix.dirname(file).split('/'));
    const depth = a.findIndex((name, index) => name !== b[index]);
    const isBetweenNeighbours = a[0] === 'src' && depth > 0 && depth < b.length;
    return isBetweenNeighbours ? [{ from: a.slice(0, depth + 1).join('/'), to: b.slice(0, depth + 1).join('/') }] : [];
  });
  return circlesIn(edges);
}

const imports = importsOf(sources);

test('every folder of the core is a layer, and imports only from lower ones', () => {
  const folders = Object.keys(sources).filter((file) => /^src\/.*\//.test(file));
  expect([...new Set(folders.map(folderOf))].sort()).toEqual(LAYERS.flat().sort());
  expect(upwardImports(imports)).toEqual([]);
});

test('no folders import each other in a circle', () => {
  expect(folderCircles(imports)).toEqual([]);
});

test('an adapter reaches the core only through src/adapter', () => {
  expect(importsAroundTheDoor(imports)).toEqual([]);
});

test('no module needs itself in order to load', () => {
  expect(circlesIn(imports.filter(({ isStatic }) => isStatic))).toEqual([]);
});

describe('these checks catch', () => {
  const adding = (file, line) => importsOf({ ...sources, [file]: line });

  test.each([
    ['a type from a higher layer', 'src/model/x.ts', "import type { X } from '../emit/emit.js';"],
    ['a dynamic import from a higher layer', 'src/read/x.ts', "await import('../commands/build.js');"],
    ['an import from the same row', 'src/install/x.ts', "import '../in-place/plan.js';"],
    ['an adapter in the core', 'src/commands/x.ts', "export { codex } from '../../adapters/codex/index.js';"],
  ])('%s', (_, file, line) => {
    expect(upwardImports(adding(file, line))).toHaveLength(1);
  });

  test('a circle between folders, also inside a layer', () => {
    expect(folderCircles(adding('src/base/x.ts', "import type { X } from '../model/plugin.js';"))).not.toEqual([]);
    expect(folderCircles(adding('src/base/text/x.ts', "import { x } from '../tree/file.js';"))).not.toEqual([]);
  });

  test('an adapter that goes around the door', () => {
    const line = "import type { Plugin } from '../../src/model/plugin.js';";
    expect(importsAroundTheDoor(adding('adapters/codex/x.ts', line))).toHaveLength(1);
  });
});

test('the core names no client, but in help and hints', () => {
  const clientIds = ADAPTERS.map(({ id }) => id).filter((id) => id !== 'portable');
  const namesOne = ([file, text]) => file.startsWith('src/') && clientIds.some((id) => text.includes(`'${id}'`));
  expect(
    Object.entries(sources)
      .filter(namesOne)
      .map(([file]) => file),
  ).toEqual([]);
});

test('a type name has one meaning', () => {
  const names = Object.values(sources).flatMap(
    (text) => text.match(/(?<=^(?:export )?(?:interface|type|class) )\w+/gm) ?? [],
  );
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
