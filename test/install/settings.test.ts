import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { addEntry, memberFor, removeEntry, unmakeContainers } from '../../src/install/settings/edit.js';
import { jsonSyntax } from '../../src/install/settings/json.js';
import { yamlSyntax } from '../../src/install/settings/yaml.js';
import { contentsOf, folderWith, jsonIn, Link, pathsIn, textIn } from '../support/folders.js';
import { jsonSettings, yamlSettings } from './generated-settings.js';
import { everythingIn, FILE_CLIENTS, findingsOf, newMachine, statusesOf, writeEdition } from './machine.js';

const bare = (text) => text.replace(/^\ufeff/, '');

describe('entries taken out in any order leave the text as it was', () => {
  const names = ['one', 'acme.two', '1.0'];
  test.each([
    [
      'a JSON map',
      jsonSyntax,
      jsonSettings('a.b', 'map'),
      (name) => ({ at: ['a.b'], key: `C:\\${name}`, value: { on: true } }),
      parseJsonc,
    ],
    [
      'a JSON list',
      jsonSyntax,
      jsonSettings('list', 'list'),
      (name) => ({ at: ['list'], value: { name } }),
      parseJsonc,
    ],
    ['a YAML list', yamlSyntax, yamlSettings, (name) => ({ at: ['plugins', 'enabled'], value: name }), parseYaml],
  ])('in %s', (_, syntax, files, entryFor, parse) => {
    const property = fc.property(files.map(bare), fc.shuffledSubarray(names, { minLength: 3 }), (original, order) => {
      let [text, made] = [original, []];
      for (const name of names) {
        const added = addEntry(syntax, text, entryFor(name));
        [text, made] = [added.text, [...made, ...added.made]];
      }
      if (original.includes('\r\n')) expect(text).not.toMatch(/(?<!\r)\n/);
      for (const name of order) {
        expect(memberFor(parse(text), entryFor(name))).toBeDefined();
        ({ text, kept: made } = unmakeContainers(syntax, removeEntry(syntax, text, entryFor(name)), made));
      }
      expect(text).toBe(original);
    });
    fc.assert(property);
  });
});

test('install and uninstall leave generated settings files byte-identical', async () => {
  const source = writeEdition('first');
  const property = fc.asyncProperty(
    jsonSettings('chat.pluginLocations', 'map'),
    jsonSettings('installedPowers', 'list'),
    yamlSettings,
    async (vscode, kiro, hermes) => {
      const machine = newMachine({ '.kiro/powers/installed.json': kiro, '.hermes/config.yaml': hermes });
      folderWith({ [machine.settings]: vscode }, '');
      const before = everythingIn(machine.home);
      const { plugins } = await machine.install(source, ['vscode', 'kiro', 'hermes']);
      expect(
        parseJsonc(bare(textIn(machine.settings)))['chat.pluginLocations'][resolve(plugins[0].targets.vscode.path)],
      ).toBe(true);
      expect(parseJsonc(bare(textIn(machine.home, '.kiro/powers/installed.json'))).installedPowers).toContainEqual({
        name: 'demo',
        registryId: 'user-added',
      });
      expect(parseYaml(bare(textIn(machine.home, '.hermes/config.yaml'))).plugins.enabled).toContain('demo');
      await machine.uninstall();
      expect(everythingIn(machine.home)).toEqual(before);
    },
  );
  await fc.assert(property, { numRuns: 12 });
});

describe('a settings file', () => {
  const source = writeEdition('first');
  const withSettings = (text) => {
    const machine = newMachine();
    folderWith({ [machine.settings]: text }, '');
    return machine;
  };

  test('gets its entry in its own style', () => {
    const { text } = addEntry(jsonSyntax, '{\n\t"a": 1 // one\n}\n', { at: ['map'], key: 'k', value: true });
    expect(text).toBe('{\n\t"a": 1, // one\n\t"map": {\n\t\t"k": true\n\t}\n}\n');
  });

  test('keeps what the user has changed in the meantime', async () => {
    const machine = withSettings('{\n  "a": 1\n}\n');
    await machine.install(source, ['vscode']);
    writeFileSync(
      machine.settings,
      textIn(machine.settings).replace('true\n', 'true, // mine\n    "/mine": true\n').replace('1', '2'),
    );
    await machine.uninstall();
    expect(textIn(machine.settings)).toBe(
      '{\n  "a": 2,\n  "chat.pluginLocations": {\n     // mine\n    "/mine": true\n  }\n}\n',
    );
  });

  test('that plugport made goes with the last plugin in it', async () => {
    const machine = newMachine();
    await machine.install(source, FILE_CLIENTS);
    await machine.install(writeEdition('first', undefined, { name: 'later' }), FILE_CLIENTS);
    await machine.uninstall();
    expect(Object.keys(jsonIn(machine.settings)['chat.pluginLocations'])).toEqual([expect.stringMatching(/later$/)]);
    await machine.uninstall({ name: 'later' });
    expect(readdirSync(machine.home)).toEqual([]);
    expect(pathsIn(machine.store)).toEqual([]);
  });

  test('stays a link, and keeps its permissions', async () => {
    const dotfiles = folderWith({ 'settings.json': '{}' });
    chmodSync(join(dotfiles, 'settings.json'), 0o640);
    const machine = withSettings(new Link(join(dotfiles, 'settings.json')));
    await machine.install(source, ['vscode']);
    expect(lstatSync(machine.settings).isSymbolicLink()).toBe(true);
    expect(statSync(machine.settings).mode & 0o777).toBe(0o640);
    expect(textIn(dotfiles, 'settings.json')).toContain('chat.pluginLocations');
    await machine.uninstall();
    expect(contentsOf(dotfiles)).toEqual({ 'settings.json': '{}' });
  });

  test.each([
    ['does not parse at line 2', '{\n "a": 1 "b": 2 }'],
    ['is not UTF-8', Buffer.from('\ufeff{}', 'utf16le')],
    ['is not a map', '{"chat.pluginLocations": ["/a"]}'],
    ['has a top level that is not a map', '[]'],
    ['is read-only', '{}', 0o444],
  ])('that %s is left alone, and the other clients go ahead', async (cause, text, mode = 0o644) => {
    const machine = withSettings(text);
    chmodSync(machine.settings, mode);
    const report = await machine.install(source, ['vscode', 'cursor']);
    expect(statusesOf(report)).toEqual({ vscode: 'failed', cursor: 'placed' });
    expect(report).toMatchObject({
      ok: false,
      plugins: [{ diagnostics: [{ code: 'settings-unusable', message: expect.stringContaining(cause) }] }],
    });
    expect(readFileSync(machine.settings)).toEqual(Buffer.from(text));
  });

  test('whose list is shared through an anchor is left alone', async () => {
    const config = 'base: &shared [other]\nplugins:\n  enabled: *shared\n';
    const machine = newMachine({ '.hermes/config.yaml': config });
    expect(findingsOf(await machine.install(source, ['hermes']))).toEqual(['settings-unusable']);
    expect(contentsOf(machine.home)).toEqual({ '.hermes/config.yaml': config });
  });

  test('keeps an item that it had before the install', async () => {
    const files = { '.hermes/config.yaml': 'plugins:\n  enabled: [demo]\n' };
    const machine = newMachine(files);
    await machine.install(source, ['hermes']);
    await machine.uninstall();
    expect(contentsOf(machine.home)).toEqual(files);
  });
});
