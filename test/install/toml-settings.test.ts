import { expect, test } from 'vitest';
import { addEntry, removeEntry } from '../../src/install/settings/edit.js';
import { tomlSyntax } from '../../src/install/settings/toml.js';

const entry = (key) => ({ at: ['plugins'], key, value: { enabled: true } });
const [A, B] = [entry('a.b@plugport-a'), entry('b@plugport-b')];

test.each([
  '',
  'model = "x"',
  '# Mine\r\nmodel = "x"\r\n',
  '[plugins."c@d"]\nenabled = false # off\n\n\n',
  'big = 9007199254740993\n[a.b]\nc = 1',
])('two tables come out of %j in either order, and leave its bytes', (text) => {
  const both = addEntry(tomlSyntax, addEntry(tomlSyntax, text, A).text, B).text;
  for (const [first, second] of [
    [A, B],
    [B, A],
  ])
    expect(removeEntry(tomlSyntax, removeEntry(tomlSyntax, both, first), second)).toBe(text);
});

test('a map that is written inline is left alone', () => {
  expect(() => addEntry(tomlSyntax, 'plugins = { "c@d" = { enabled = true } }\n', A)).toThrow('cannot edit safely');
});
