import { expect, test } from 'vitest';
import { costOf } from '../../../src/trial/turn/cost.js';

const shell = { name: 'shell', description: 'Runs a command.', schema: '{}' };
const conversation = (text, ...tools) => ({ tools: [shell, ...tools], messages: [{ role: 'system', text }] });
const part = (kind, name, text) => ({ kind, name, listedAs: name, text });
const measured = (after, ...parts) => costOf(conversation('Be helpful.\n'), after, parts, (server) => `${server}_`);

test('each part gets its lines, and the rest of the total is named apart', () => {
  const lines = ['Skills:', '- count: Counts &amp; sorts things', '- count-all: Does every sum', ''];
  const cost = measured(
    conversation(`Be helpful.\n${lines.join('\n')}`),
    part('skill', 'count', 'Counts & sorts things'),
    part('skill', 'count-all', 'Does every sum'),
    part('command', 'unlisted', 'Is never sent'),
  );
  expect(cost.parts.map(({ name, characters }) => [name, characters])).toEqual([
    ['count', lines[1].length + 1],
    ['count-all', lines[2].length + 1],
  ]);
  expect([cost.characters, cost.unattributed.characters]).toEqual([lines.join('\n').length, 'Skills:\n'.length]);
});

test('a tool counts for the server whose name fits best, also where it is only listed', () => {
  const tool = { name: 'db_old_find', description: 'Finds.', schema: '{"a":1}' };
  const after = conversation('Be helpful.\n- "db_drop": "Drops."\n', tool);
  expect(measured(after, part('server', 'db'), part('server', 'db_old')).parts).toEqual([
    { kind: 'server', name: 'db_old', tool: 'find', characters: 24, tokens: 6 },
    { kind: 'server', name: 'db', tool: 'drop', characters: 22, tokens: 6 },
  ]);
});
