import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textFile } from '../../../src/base/tree/file.js';
import { addReports } from '../../../src/emit/output/output-folder.js';
import { contentsOf, folderWith, newFolder, pathsIn } from '../../support/folders.js';
import { generatedPlugins } from '../../support/generated-plugins.js';
import { filesBelow } from '../../support/plugins.js';

// The built library, loaded by Node itself, since the test runner's own modules are much slower.
const { build, convert, init, pack } = createRequire(import.meta.url)('../../../dist/index.js');

const COMMANDS = {
  build: ({ source, out, targets }) => build({ source, out, targets }),
  'build --in-place': ({ source, targets }) => build({ source, inPlace: true, targets }),
  'convert --out': ({ source, out }) => convert({ source, out }),
  'convert --in-place': ({ source }) => convert({ source, inPlace: true, yes: true }),
  pack: ({ source, out }) => pack({ source, out, targets: ['portable'] }),
  'init --ci': ({ source }) => init({ folder: source, ci: true }),
  'init in the output': ({ out }) => init({ folder: out }),
  'test --out': ({ out }) => addReports(out, new Map(['matrix.md', 'badge.svg'].map((name) => [name, textFile(name)]))),
  'build an archive in the output': ({ out, targets }) => {
    const archive = pathsIn(out).find((path) => path.endsWith('.zip')) ?? 'none.zip';
    return build({ source: join(out, archive), out, targets });
  },
};

const FOREIGN = [
  'README.md',
  'CNAME',
  '.github/workflows/pages.yml',
  '.gitattributes',
  '.plugport/notes.md',
  'badge.svg',
  'SHA256SUMS',
  'portable',
  'claude-code/demo/notes.md',
  '.claude-plugin/marketplace.json',
  'com.github.copilot/agents/db.md',
];

const BREAKS = {
  'a missing comma': (text) => text.replace(/,\n/, '\n'),
  'cut in half': (text) => text.slice(0, text.length / 2),
  'a merge conflict': (text) => `<<<<<<< HEAD\n${text}=======\n>>>>>>> other\n`,
  'a list': (text) => `[${text}]`,
};

const PLACES = { beside: 'out', 'inside the source': 'repo/plugin/dist', 'around the source': 'repo' };
const SOURCE = 'repo/plugin';

const parsed = (text) => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};

const holdsAll = (whole, part) =>
  typeof part === 'object' && part !== null
    ? typeof whole === 'object' && whole !== null && Object.keys(part).every((key) => holdsAll(whole[key], part[key]))
    : whole === part;

/** A source and an output folder, and a model of what the user wrote there. It knows nothing of plugport's records. */
class World {
  top = newFolder();
  /** By path: the `values` that the user put in a JSON file, and the key among them that must `stay` in it. */
  #written = new Map();
  #edits = 0;

  constructor({ files }, place) {
    this.out = PLACES[place];
    folderWith(filesBelow(SOURCE, files), this.top);
    for (const [path, text] of Object.entries(contentsOf(this.top))) this.#written.set(path, { values: parsed(text) });
  }

  addFile({ toSource, name }) {
    const path = `${toSource ? SOURCE : this.out}/${name}`;
    const isTaken = (other) => `${other}/`.startsWith(`${path}/`) || path.startsWith(`${other}/`);
    if (!pathsIn(this.top).some(isTaken)) this.#write(path, `Mine ${++this.#edits}.\n`, { isForeign: !toSource });
  }

  breakFile({ index, how }) {
    const path = this.#pick(index, (each) => each.startsWith(SOURCE) && each.endsWith('.json'));
    if (path) this.#write(path, BREAKS[how](this.#read(path)), { stays: this.#written.get(path)?.stays });
  }

  editFile({ index }) {
    const path = this.#pick(index, (each) => !this.#written.has(each) && !/\.(?:zip|gz)$/.test(each));
    if (!path) return;
    const [text, version] = [this.#read(path), `9.9.${++this.#edits}`];
    if (!parsed(text)?.version) return this.#write(path, `${text}\n// ${version}\n`, { isEdit: true });
    this.#write(path, { ...parsed(text), version }, { values: { version }, isEdit: true });
  }

  addKeyToManifests() {
    for (const path of this.#paths().filter((each) => /^repo\/plugin\/\.\w+-plugin\/plugin\.json$/.test(each))) {
      const [manifest, earlier] = [parsed(this.#read(path)), this.#written.get(path)];
      if (!manifest?.name) continue;
      const values = { ...earlier?.values, 'x-mine': 'mine' };
      this.#write(path, { ...manifest, 'x-mine': 'mine' }, { ...earlier, values, stays: 'x-mine' });
    }
  }

  bumpVersion() {
    const path = `${SOURCE}/plugin.json`;
    const manifest = this.#paths().includes(path) && parsed(this.#read(path));
    if (!manifest?.name) return;
    // A version that only repeats the portable one follows it.
    for (const { values, isEdit } of this.#written.values()) if (!isEdit) delete values?.version;
    const values = { ...manifest, version: `2.0.${++this.#edits}` };
    this.#write(path, values, { values });
  }

  async run({ command, targets }) {
    const before = contentsOf(this.top);
    const [source, out] = [join(this.top, SOURCE), join(this.top, this.out)];
    if (command.includes('archive') && !Object.keys(before).some((path) => path.startsWith(`${this.out}/`))) return;
    const report = await COMMANDS[command]({ source, out, targets }).catch((error) => {
      if (error.name !== 'PlugportError' || error.diagnostic.code === 'internal-error') throw error;
      return { isRefused: true };
    });
    const after = contentsOf(this.top);
    const isInPlace = command.endsWith('--in-place');
    if (command.includes('archive') || report.isRefused || (isInPlace && !report.ok)) expect(after).toEqual(before);
    for (const [path, mine] of this.#written) {
      if (after[path] === before[path]) continue;
      const says = `${command} changed ${path}`;
      const isExtended = path.endsWith('.gitattributes') && after[path]?.includes(before[path]);
      expect(isExtended || mine.isEdit || (isInPlace && !mine.isForeign), says).toBe(true);
      if (mine.stays) expect(after[path], says).toContain(mine.stays);
      if (isExtended || (mine.values && holdsAll(parsed(after[path]), mine.values))) continue;
      const isCopy = (other) => after[other] === before[path] && before[other] !== before[path];
      expect(Object.keys(after).some(isCopy), `${says}, and kept no copy`).toBe(true);
      const codes = (report.diagnostics ?? report).map(({ code }) => code).join();
      if (mine.isEdit) expect(codes, `${says} without a word`).toMatch(/generated-file-edited|copy-kept/);
      this.#written.delete(path);
    }
    // A copy is the user's too.
    for (const path of Object.keys(after).filter(isKept)) this.#written.set(path, { isForeign: true });
    return report;
  }

  #paths() {
    return pathsIn(this.top).filter((path) => !isKept(path) && !isRecord(path));
  }

  #pick(index, isEligible) {
    const paths = this.#paths().filter(isEligible);
    return paths[index % paths.length];
  }

  #read(path) {
    return readFileSync(join(this.top, path), 'utf8');
  }

  #write(path, content, mine) {
    folderWith({ [path]: content }, this.top);
    // What was generated is only edited, however often.
    const isEdit = mine.isEdit ?? (mine.stays || mine.values || !path.endsWith('.json') ? undefined : true);
    this.#written.set(path, { isEdit, ...mine });
  }
}

const isKept = (path) => path.includes('.plugport/kept/');
const isRecord = (path) => /\/(?:\.plugport-\w+|in-place)\.json$/.test(path);

const step = (action, fields = {}) => fc.record({ action: fc.constant(action), ...fields }, { noNullPrototype: true });
const targets = fc.subarray(['claude-code', 'codex', 'copilot-cli', 'cursor', 'gemini-cli', 'openclaw', 'kiro'], {
  minLength: 1,
  maxLength: 2,
});
const run = (...commands) => step('run', { command: fc.constantFrom(...commands), targets });
const mishaps = fc.array(
  fc.oneof(
    step('addFile', { toSource: fc.boolean(), name: fc.constantFrom(...FOREIGN) }),
    step('breakFile', { index: fc.nat(), how: fc.constantFrom(...Object.keys(BREAKS)) }),
    step('editFile', { index: fc.nat() }),
    step('addKeyToManifests'),
    step('bumpVersion'),
  ),
  { minLength: 1, maxLength: 3 },
);

async function play(plugin, place, steps) {
  const world = new World(plugin, place);
  for (const each of steps.flat()) await world[each.action](each);
  rmSync(world.top, { recursive: true });
}

const places = fc.constantFrom('beside', 'beside', ...Object.keys(PLACES));
// It copies plugport itself, which costs as much as twenty other commands.
const COSTLY = 'init --ci';
const anyRun = run(...Object.keys(COMMANDS).filter((command) => command !== COSTLY));
const [adopt, rebuild] = [run('convert --in-place'), run('build --in-place')];

test.each([
  ['an output folder', 80, [run('build', 'build', 'pack', 'convert --out'), mishaps, run('build', 'build', 'pack')]],
  ['a folder kept in place', 40, [adopt, rebuild, mishaps, rebuild]],
  ['a folder that is converted in place', 40, [mishaps, adopt, mishaps, rebuild]],
  ['any commands in a row', 40, [anyRun, mishaps, anyRun, anyRun]],
  ['a folder that gets a workflow', 2, [mishaps, run(COSTLY)]],
])('no file that plugport did not write is deleted or cut: %s', (_, numRuns, steps) =>
  fc.assert(fc.asyncProperty(generatedPlugins(), places, fc.tuple(...steps), play), { seed: 1, numRuns }),
);

test('a build in place and the check after it give the same answer', () => {
  const answer = ({ plugins }) => plugins.map(({ targets }) => targets);
  const plugins = fc.oneof(generatedPlugins(), generatedPlugins(['portable']));
  const property = fc.asyncProperty(plugins, fc.boolean(), async ({ format, files }, hasVersion) => {
    const source = folderWith(files);
    if (format !== 'portable') await convert({ source, inPlace: true, yes: true });
    // A version that is derived from the digest shows whether the build changed what ships.
    else if (!hasVersion) folderWith({ 'plugin.json': { ...files['plugin.json'], version: undefined } }, source);
    const first = await build({ source, inPlace: true, targets: ['all'] });
    fc.pre(first.written);
    const second = await build({ source, inPlace: true, targets: ['all'], check: true });
    expect(second.changes).toEqual([]);
    expect(answer(second)).toEqual(answer(first));
  });
  return fc.assert(property, { seed: 1, numRuns: 10 });
});
