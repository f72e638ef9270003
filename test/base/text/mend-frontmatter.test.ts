import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFrontmatter } from '../../../src/base/text/frontmatter.js';
import { mendFrontmatter, withoutInnerFences } from '../../../src/base/text/mend-frontmatter.js';
import { parseJsonAsTyped } from '../../../src/base/text/parse-json.js';

const file = (frontmatter) => `---\n${frontmatter}\n---\nBody.\n`;
const mend = (text) => mendFrontmatter(text, ['name', 'description']);
const fieldsOf = (text) => parseFrontmatter(mend(text).text).fields;

test.each([
  ['description: Use when: asked', { description: 'Use when: asked' }],
  ['description: "Big" jobs', { description: '"Big" jobs' }],
  ['description: Use when: asked\n  to\nauthor: Ann', { description: 'Use when: asked to', author: 'Ann' }],
  ['description: A\n\n<example>\nuser: hi\ntools: Read', { description: 'A\n\n<example>\nuser: hi', tools: 'Read' }],
  ['description: Posts to the #news channel', { description: 'Posts to the #news channel' }],
  ['description: #news, daily', { description: '#news, daily' }],
  ['description: Posts to #news\n  daily', { description: 'Posts to #news daily' }],
  ['description: [draft]\n# why\nname: 1.10 # why', { description: '[draft]', name: '1.10' }],
  ['name: 12345678901234567890', { name: '12345678901234567890' }],
  ['tools:\n\t- Read', { tools: ['Read'] }],
  ['disallowedTools: [Write, "Bash(echo [x])"', { disallowedTools: 'Write, Bash(echo [x])' }],
  ['tools: Write\ntools: Read', { tools: 'Read' }],
])('%j is read as typed', (frontmatter, fields) => {
  expect(fieldsOf(file(frontmatter))).toEqual(fields);
  expect(fieldsOf(file(frontmatter).replaceAll('\n', '\r\n'))).toEqual(fields);
});

test.each([
  file('description: For C# and F#'),
  file('description: Posts.  # a comment about #news'),
  file('description: "Posts to #news" #why'),
  file('description: >\n  Posts to #news'),
  file('temperature: 0.50\ncolor: #fff'),
  file('{ name: a, description: b }'),
  '---\n\nA rule above some text.\n',
  'No frontmatter.\n',
])('%j is left as it is', (text) => {
  expect(mend(text)).toEqual({ text, mends: [] });
});

test.each([
  '---\ntools: Read\n\nBody.\n',
  file('tools: Read\n\nNever Write a file.'),
  file('tools:\n  - Read\n Grep'),
  file('hooks:\n  Stop: [\n  x: y'),
  file('Only text.'),
])('%j has no clear meaning', (text) => {
  expect(mend(text)).toEqual({ cause: expect.any(String) });
});

const prose = fc.string({ unit: fc.constantFrom(...'ab :#"\'[]{}-*&!|>,\\1\n'), maxLength: 16 });

test('whatever a description holds, the tools below it and the body stay, and a second mending changes nothing', () => {
  const property = fc.property(prose, (typed) => {
    fc.pre(!typed.includes('\n---'));
    const { text } = mend(file(`description: ${typed}\ntools: Read`));
    expect(parseFrontmatter(text).fields.tools).toBe('Read');
    expect(text).toMatch(/\n---\nBody\.\n$/);
    expect(mend(text)).toEqual({ text, mends: [] });
  });
  fc.assert(property, { seed: 1, numRuns: 900 });
});

test('escaping inner fences keeps every value', () => {
  const property = fc.property(prose, prose, (before, after) => {
    const description = `${before}---${after}`;
    const text = withoutInnerFences(file(`description: ${JSON.stringify(description)}\ntools: [Read]`));
    expect(text.split('---')).toHaveLength(3);
    expect(parseFrontmatter(text).fields).toEqual({ description, tools: ['Read'] });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a JSON number that stands for text keeps its digits', () => {
  const { value } = parseJsonAsTyped(
    '{"version":1.10,"env":{"ID":12345678901234567890},"args":[3.0,4],"timeout":1.50}',
  );
  expect(value).toEqual({ version: '1.10', env: { ID: '12345678901234567890' }, args: ['3.0', 4], timeout: 1.5 });
});
