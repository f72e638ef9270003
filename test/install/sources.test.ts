import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { flipByte, packed, sumOfFile } from '../pack/releases.js';
import { commit, git } from '../source/repositories.js';
import { folderWith, newFolder } from '../support/folders.js';
import { findingsOf, newMachine, writeEdition } from './machine.js';

test('a plugin from git is recorded with its commit and folder, and follows its ref', async () => {
  const [machine, repository] = [newMachine(), newFolder()];
  const publish = (edition) => {
    for (const name of ['demo', 'other']) writeEdition(edition, join(repository, 'plugins', name), { name });
    return commit(repository, {});
  };
  const [first, location] = [publish('first'), pathToFileURL(repository).href];
  git(repository, 'tag', 'v1');
  await machine.install(location, ['cursor'], { plugin: 'demo' });
  expect((await machine.list()).plugins).toMatchObject([
    { source: { kind: 'git', location, revision: first, subfolder: 'plugins/demo' } },
  ]);

  const second = publish('second');
  await machine.update();
  expect([machine.edition(), (await machine.list()).plugins[0].source.revision]).toEqual(['second', second]);
  await machine.update({ name: 'demo', ref: 'v1' });
  await machine.update();
  expect(machine.edition()).toBe('first');
});

test('the plugins of one source are all updated, each from its own folder', async () => {
  const [machine, source, names] = [newMachine(), newFolder(), ['one', 'two']];
  const publish = (edition) => {
    for (const name of names) writeEdition(`${name} ${edition}`, join(source, name), { name });
  };
  publish('first');
  await machine.install(source, ['cursor']);
  publish('second');
  await machine.update();
  expect(names.map(machine.edition)).toEqual(['one second', 'two second']);
});

test('another source for an installed name is pointed out', async () => {
  const machine = newMachine();
  await machine.install(writeEdition('first'), ['cursor']);
  expect(findingsOf(await machine.install(writeEdition('second'), ['cursor']))).toContain('source-changed');
});

describe('a release', () => {
  const release = (edition = 'first', options = {}) => packed(writeEdition(edition), options);

  test.each([
    ['its folder', ({ out }) => out],
    ['its portable archive', ({ archiveOf }) => archiveOf('portable')],
  ])('is installed from %s, and an update verifies it again', async (_, sourceOf) => {
    const [machine, made] = [newMachine(), await release()];
    expect(findingsOf(await machine.install(sourceOf(made), ['cursor']))).toEqual([]);
    await release('second', { out: made.out });
    await machine.update();
    expect(machine.edition()).toBe('second');

    await release('third', { out: made.out });
    flipByte(made.archiveOf('portable'));
    expect(findingsOf(await machine.update())).toEqual(['release-file-changed']);
    expect(machine.edition()).toBe('second');
  });

  test('with one flipped byte exits 1, and changes nothing', async () => {
    const [machine, made] = [newMachine(), await release()];
    flipByte(made.archiveOf('portable'));
    const { status, json } = machine.cli('install', made.out, '--target', 'cursor', '--yes', '--json');
    expect([status, findingsOf(json()), existsSync(machine.store)]).toEqual([1, ['release-file-changed'], false]);
  });

  test('with a file missing is refused', async () => {
    const made = await release();
    rmSync(join(made.out, 'SHA256SUMS'));
    expect(findingsOf(await newMachine().install(made.out, ['cursor']))).toEqual(['release-file-missing']);
  });

  test('must be signed when signers are named, and nothing else passes for one', async () => {
    const [machine, signers] = [newMachine(), join(folderWith({ signers: '' }), 'signers')];
    const report = await machine.install((await release()).out, ['cursor'], { signers });
    expect(findingsOf(report)).toEqual(['signature-invalid']);
    await expect(machine.install(writeEdition('first'), ['cursor'], { signers })).rejects.toThrow('is none');
  });

  test('with no portable package says so', async () => {
    const { out } = await release('first', { targets: ['gemini-cli'] });
    await expect(newMachine().install(out, ['cursor'])).rejects.toThrow('holds no portable package');
  });

  test('whose archive is pinned by its hash stays at that content', async () => {
    const [machine, made] = [newMachine(), await release()];
    const archive = made.archiveOf('portable');
    await machine.install(archive, ['cursor'], { sha256: sumOfFile(archive) });
    await release('second', { out: made.out });
    expect(findingsOf(await machine.update())).toEqual(['source-pinned']);
    expect(machine.edition()).toBe('first');
  });
});
