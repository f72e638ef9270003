import { expect, test } from 'vitest';
import { pathsIn } from '../../support/folders.js';
import { built } from '../../support/library.js';
import { hookFile, markdown, writtenFor } from './support.js';

const SLOW_MATCHERS = {
  'a repeated group': '(.*)*(.*)*(.*)*!',
  'many repeats': `${'.*'.repeat(60)}!`,
  'many groups': `${'(x|.?)'.repeat(60)}!`,
  'a great length': `${'a.'.repeat(4000)}`,
};

test.each(Object.keys(SLOW_MATCHERS))('a matcher with %s is left for the bridge to test', async (kind) => {
  for (const event of ['PreToolUse', 'SessionStart']) {
    const hooks = hookFile(event, { command: 'true' }, SLOW_MATCHERS[kind]);
    const { ledger } = await built('gemini-cli', writtenFor('claude-code', hooks));
    expect(ledger.filter((entry) => entry.kind === 'hook')).toMatchObject([
      { outcome: expect.stringMatching(/translated|degraded/) },
    ]);
  }
});

test('an agent whose lines end in CR alone keeps its tool restriction', async () => {
  const agent = markdown('name: reader\ndescription: Reads.\ntools: Read');
  const written = async (text) =>
    (await built('gemini-cli', writtenFor('claude-code', { 'agents/reader.md': text }))).text('agents/reader.md');
  expect(await written(agent.replaceAll('\n', '\r'))).toBe(await written(agent));
});

test('no generated file has a name that Windows keeps', async () => {
  const files = { 'agents/console.md': markdown('name: con\ndescription: Reads.') };
  const servers = { aux: { type: 'stdio', command: 'python3', args: ['${PLUGIN_DATA}'] } };
  const { folder } = await built('gemini-cli', writtenFor('claude-code', files, { servers }));
  expect(pathsIn(folder)).toEqual(
    expect.arrayContaining(['agents/con-agent.md', '.plugport/gemini-cli/aux-server.sh']),
  );
});
