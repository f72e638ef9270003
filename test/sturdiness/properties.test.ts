import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mapValues } from '../../src/base/text/json.js';
import { parseLooseJson } from '../../src/base/text/parse-json.js';
import { build, convert } from '../../src/index.js';
import { contentsOf, folderWith, Link, newFolder, pathsIn } from '../support/folders.js';
import { claudeFiles, filesBelow, portableFiles, remote, skillText, stdio } from '../support/plugins.js';
import { exercise, JSON_PLACES, withChange } from './exercise.js';
import { SAMPLES, savedText } from './samples.js';

const holds = (numRuns, ...property) => fc.assert(fc.asyncProperty(...property), { numRuns });
const readsWithoutThrowing = async (files) => {
  await expect(exercise(folderWith(files))).resolves.toBeInstanceOf(Array);
};

const INHERITED = ['__proto__', 'constructor', 'toString', 'hasOwnProperty'];
const SYNTAX = [...'{}[]:,"\'\\#&*!|>%@`\n\r\t\0', '---\n', '${', '&a [*a]', '\ufeff', '//', '"""', ...INHERITED];

test('the readers never throw on any bytes', () => {
  const bytes = fc.oneof(fc.uint8Array(), fc.string({ unit: fc.constantFrom(...SYNTAX) }).map(Buffer.from));
  const damage = fc.option(fc.tuple(fc.nat(), fc.nat(8), bytes), { freq: 2 });
  const damaged = (content, [start, length, inserted]) => {
    const whole = Buffer.from(savedText(content));
    const at = start % whole.length;
    return Buffer.concat([whole.subarray(0, at), inserted, whole.subarray(at + length)]);
  };
  const sources = Object.values(SAMPLES).map((files) =>
    fc.record(mapValues(files, (content) => damage.map((change) => (change ? damaged(content, change) : content)))),
  );
  return holds(18, fc.oneof(...sources), readsWithoutThrowing);
});

test('the readers never throw on any JSON in any place', () =>
  holds(10, fc.constantFrom(...JSON_PLACES), fc.jsonValue({ maxDepth: 2 }), (place, value) =>
    readsWithoutThrowing(withChange(place, (key) => [key, value])),
  ));

test('a comment changes no JSON value', () => {
  const key = fc.oneof(fc.constantFrom(...INHERITED), fc.string());
  const property = fc.property(fc.array(fc.tuple(key, fc.jsonValue())), (entries) => {
    const text = JSON.stringify(Object.fromEntries(entries));
    expect(JSON.stringify(parseLooseJson(`// Mine\n${text}`).value)).toBe(text);
  });
  fc.assert(property);
});

const named = (name) => ({
  portable: portableFiles({
    settings: { inputs: { [name]: { fills: [{ server: name, env: name }] } } },
    servers: { [name]: stdio({ args: ['${PLUGIN_ROOT}'] }), [`${name}2`]: remote({ headers: { [name]: 'a' } }) },
    files: { [`${name}/${name}`]: '' },
  }),
  legacy: claudeFiles({
    manifest: { version: '1.0.0', userConfig: { [name]: { type: 'string' } } },
    servers: { [name]: { command: 'node', env: { [name]: `\${user_config.${name}}` } } },
    files: {
      [`commands/${name}.md`]: `---\n${name}: a\n---\nDo it.\n`,
      [`agents/${name}.md`]: `---\nname: ${name}\ndescription: Helps.\ntools: Read, ${name}\n---\nDo it.\n`,
      'hooks/hooks.json': { hooks: { [name]: [{ matcher: name, hooks: [{ type: 'command', command: name }] }] } },
    },
  }),
});

test.each([
  ['__proto__', '__other__'],
  ['constructor', 'constructer'],
])('%s is as ordinary a name as %s', async (name, ordinary) => {
  const textOf = async (files) => {
    const [{ bundles, findings }] = await exercise(folderWith(files));
    const texts = ({ files }) => [...files].map(([path, file]) => `${path}\n${file.read()}`);
    return [...findings.list().map(({ message }) => message), ...bundles.flatMap(({ bundle }) => texts(bundle))];
  };
  const [odd, usual] = [name, ordinary].map((each) => new RegExp(each.replaceAll('_', ''), 'gi'));
  const neutral = (texts) => texts.map((text) => text.replace(odd, 'NAME').replace(usual, 'NAME'));
  for (const format of ['portable', 'legacy']) {
    expect(neutral(await textOf(named(name)[format]))).toEqual(neutral(await textOf(named(ordinary)[format])));
  }
});

const PRIVATE = 'not-for-the-plugin';
const OUTSIDE = {
  'SKILL.md': skillText('outside', '', PRIVATE),
  'a.md': PRIVATE,
  'a.json': { mcpServers: { [PRIVATE]: { command: 'node' } }, name: PRIVATE },
};

/** Builds and converts a source that lies beside private files. */
async function expectContained(filesFor) {
  const root = newFolder();
  folderWith({ ...filesBelow('outside', OUTSIDE), ...filesBelow('source', filesFor(root)) }, root);
  const [before, source] = [contentsOf(root), join(root, 'source')];
  const reports = [
    await build({ source, out: join(root, 'built'), targets: ['claude-code', 'gemini-cli', 'opencode'] }),
    await convert({ source, out: join(root, 'converted') }),
  ];
  const after = Object.entries(contentsOf(root));
  const isOutput = ([path]) => /^(?:built|converted)\//.test(path);
  expect(Object.fromEntries(after.filter((entry) => !isOutput(entry)))).toEqual(before);
  expect(JSON.stringify([reports, after.filter(isOutput)])).not.toContain(PRIVATE);
}

const outsider = fc.constantFrom('', ...Object.keys(OUTSIDE));

test('no path in any field is read or written outside the root', () => {
  const start = fc.constantFrom('..', './..', 'skills/../..', '${CLAUDE_PLUGIN_ROOT}/..', '../../../..', undefined);
  return holds(10, start, outsider, fc.boolean(), (from, name, isInKey) =>
    expectContained((root) => {
      const path = `${from ?? root}/outside/${name}`;
      const fields = ['skills', 'commands', 'agents', 'hooks', 'mcpServers', 'rules', 'contextFileName', 'logo'];
      const manifest = Object.fromEntries(fields.map((field) => [field, path]));
      const inKeys = { commands: { [path]: { source: path } }, mcpServers: { [path]: stdio({ args: ['./a'] }) } };
      return {
        '.claude-plugin/plugin.json': { name: 'demo', ...(isInKey ? inKeys : manifest) },
        'gemini-extension.json': { name: 'demo', ...manifest, contextFileName: [path, 'GEMINI.md'] },
        'GEMINI.md': `@${path}\n`,
        'agents/a.md': `---\nname: ${JSON.stringify(path)}\ndescription: Helps.\n---\nSee @${path}\n`,
      };
    }),
  );
});

test('no link leads a reader outside the root', () => {
  const places = Object.values(SAMPLES).flatMap((files) => Object.keys(files).map((path) => [files, path.split('/')]));
  return holds(10, fc.constantFrom(...places), fc.nat(), outsider, ([files, steps], depth, name) => {
    const link = steps.slice(0, 1 + (depth % steps.length)).join('/');
    const others = Object.entries(files).filter(([path]) => !`${path}/`.startsWith(`${link}/`));
    return expectContained((root) => ({
      ...Object.fromEntries(others),
      [link]: new Link(join(root, 'outside', name)),
    }));
  });
});

test('no name of a server, command or agent gives a file a character that Windows refuses', () => {
  const name = fc.oneof(fc.constantFrom('a:b', '..\\a', 'a.', 'a?'), fc.string({ minLength: 1 }));
  return holds(3, fc.uniqueArray(name, { minLength: 4 }), async (names) => {
    const each = (value) => Object.fromEntries(names.map((key) => [key, value]));
    const agent = (agentName, index) => [
      `agents/${index}.md`,
      `---\nname: ${JSON.stringify(agentName)}\ndescription: A\n---\nDo it.`,
    ];
    const files = claudeFiles({
      manifest: { commands: each({ content: 'Do it.' }) },
      servers: each({ command: './run' }),
      files: { run: '', ...Object.fromEntries(names.map(agent)) },
    });
    const [{ bundles }] = await exercise(folderWith(files));
    const steps = bundles.flatMap(({ bundle }) => [...bundle.files.keys()].flatMap((path) => path.split('/')));
    expect(steps.filter((step) => /[<>:"\\|?*]|[. ]$|^$/.test(step))).toEqual([]);
  });
});

test('building again, and converting what was converted, change nothing', () => {
  const isNeeded = (path) => /plugin\.json|extension\.json|POWER|marketplace|^plugins/.test(path);
  const someOf = (files) =>
    fc
      .subarray(Object.keys(files))
      .map((gone) => Object.entries(files).filter(([path]) => isNeeded(path) || !gone.includes(path)));
  return holds(4, fc.oneof(...Object.values(SAMPLES).map(someOf)), async (entries) => {
    const source = folderWith(Object.fromEntries(entries));
    const [once, twice, out] = [newFolder(), newFolder(), join(source, 'out')];
    await build({ source, out });
    expect((await build({ source, out, check: true })).diagnostics).toEqual([]);
    await convert({ source, out: once });
    await convert({ source: pathsIn(once).includes('plugin.json') ? once : join(once, 'demo'), out: twice });
    expect(Object.values(contentsOf(twice))).toEqual(Object.values(contentsOf(once)));
  });
});
