import { cpSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { build, convert } from '../../src/index.js';
import { listedFor } from '../../src/trial/probe/listing.js';
import { ADOPTED_REPOSITORIES, copyCorpus, stripServersAndHooks } from '../support/corpus.js';
import { folderWith, jsonIn, newFolder } from '../support/folders.js';
import { describeClient, inSandbox, probeOf } from './harness.js';

/** What real Claude Code lists of each plugin, once `add` has given it them. */
async function listings(plugins, add) {
  const probe = await probeOf('claude-code');
  const seen = await inSandbox(async (sandbox) => {
    await add(sandbox, probe);
    return probe.observe(sandbox, plugins);
  });
  expect(seen.servers).toEqual([]);
  const names = (plugin, kind) =>
    listedFor(plugin, seen[kind])
      .map(({ name }) => name)
      .sort();
  const commandsOf = (plugin) => names(plugin, 'commands').filter((name) => !names(plugin, 'skills').includes(name));
  return Object.fromEntries(
    plugins.map(({ name }) => [
      name,
      { skills: names(name, 'skills'), commands: commandsOf(name), agents: names(name, 'agents') },
    ]),
  );
}

/** It loads a plugin from its skills folder, which is far quicker than installing each. */
function asCopies(plugins) {
  return listings(plugins, async (sandbox, probe) => {
    const hasManifest = ({ folder }) => existsSync(join(folder, '.claude-plugin/plugin.json'));
    for (const { name, folder } of plugins.filter(hasManifest)) {
      cpSync(folder, join(sandbox.home, '.claude/skills', name), { recursive: true, dereference: true });
    }
    await probe.add(
      sandbox,
      plugins.filter((plugin) => !hasManifest(plugin)),
    );
  });
}

function throughCatalog(repository) {
  const { name, plugins: entries } = jsonIn(repository, '.claude-plugin/marketplace.json');
  const local = entries.filter(({ source }) => typeof source === 'string');
  // A plugin is installed by its entry's name, and listed by its manifest's.
  const manifestOf = ({ source }) => join(repository, source, '.claude-plugin/plugin.json');
  const plugins = local.map((entry) => ({
    name: (existsSync(manifestOf(entry)) ? jsonIn(manifestOf(entry)) : entry).name,
  }));
  return listings(plugins, async (sandbox, probe) => {
    // Claude Code keeps some catalog names for its maker.
    const copy = join(sandbox.temp, 'repository');
    cpSync(repository, copy, { recursive: true });
    folderWith(
      {
        '.claude-plugin/marketplace.json': {
          ...jsonIn(copy, '.claude-plugin/marketplace.json'),
          name: `copy-of-${name}`,
        },
      },
      copy,
    );
    await probe.add(
      sandbox,
      local.map((entry) => ({ name: entry.name, catalog: { name: `copy-of-${name}`, folder: copy } })),
    );
  });
}

/**
 * The listing after the mends that the conversions report. Until then, a skill whose name differs from its folder is
 * listed under both, and one with no description is only a command.
 */
function asMended(listed, conversions) {
  const ledger = conversions
    .flatMap(({ plugins }) => plugins)
    .flatMap(({ targets }) => targets?.portable?.ledger ?? []);
  const wasMended = (skills, text) =>
    ledger.some(({ name, reason }) => skills.includes(name) && reason?.includes(text));
  return Object.fromEntries(
    Object.entries(listed).map(([plugin, { skills, commands, agents }]) => {
      const described = commands.filter((name) => wasMended([name], 'It had no description'));
      const mended = {
        skills: [...skills.filter((name) => !wasMended(skills, `Its name was "${name}"`)), ...described].sort(),
        commands: commands.filter((name) => !described.includes(name)),
        agents,
      };
      return [plugin, mended];
    }),
  );
}

const sizeOf = (listed) => Object.values(listed).flatMap((kinds) => Object.values(kinds).flat()).length;

describeClient(
  'claude-code',
  () => {
    test('lists the same skills, commands and agents before and after a conversion, for every Claude Code plugin', async () => {
      const corpus = copyCorpus(({ formats }) => formats.includes('claude-code'));
      for (const repository of new Set(corpus.map((plugin) => plugin.repository))) stripServersAndHooks(repository);
      // Two plugins of one name cannot be loaded together.
      const rounds = [];
      const conversions = [];
      for (const { folder } of corpus) {
        const out = join(newFolder(), 'portable');
        conversions.push(await convert({ source: folder, out }));
        const [{ name, targets }] = (
          await build({ source: out, targets: ['claude-code'], out: join(newFolder(), 'out') })
        ).plugins;
        if (rounds.every((plugins) => plugins.some((plugin) => plugin.name === name))) rounds.push([]);
        const round = rounds.find((plugins) => plugins.every((plugin) => plugin.name !== name));
        round.push({ name, folder, rebuilt: resolve(targets['claude-code'].path) });
      }

      let compared = 0;
      for (const plugins of rounds) {
        const before = asMended(await asCopies(plugins), conversions);
        expect.soft(await asCopies(plugins.map(({ name, rebuilt }) => ({ name, folder: rebuilt })))).toEqual(before);
        compared += sizeOf(before);
      }
      expect(corpus).toHaveLength(97);
      expect(compared).toBeGreaterThan(350);
    });

    test.each(ADOPTED_REPOSITORIES)('lists the same before and after %s is adopted in place', async (name) => {
      const [{ repository }] = copyCorpus(({ id }) => id.split('/')[0] === name);
      stripServersAndHooks(repository);
      const before = await throughCatalog(repository);
      const conversion = await convert({ source: repository, inPlace: true, yes: true });
      expect(conversion.written).toBe(true);
      expect((await build({ source: repository, inPlace: true })).ok).toBe(true);
      expect(await throughCatalog(repository)).toEqual(asMended(before, [conversion]));
      expect(sizeOf(before)).toBeGreaterThan(0);
    });
  },
  { needsShared: true },
);
