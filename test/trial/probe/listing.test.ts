import { expect, test } from 'vitest';
import { findEvent, trailingDocument } from '../../../src/base/text/json-output.js';
import { splitQualified, toolsUnder } from '../../../src/trial/probe/listing.js';

test('a qualified name belongs to the plugin with the longest matching name', () => {
  const plugins = [{ name: 'acme' }, { name: 'acme-docs' }];
  expect(splitQualified('acme-docs-db', plugins, '-')).toEqual([{ plugin: 'acme-docs', name: 'db' }]);
  expect(splitQualified('acme:group:run', plugins)).toEqual([{ plugin: 'acme', name: 'group:run' }]);
  expect(splitQualified('built-in', plugins)).toEqual([]);
});

test('a server is not credited with the tools of one whose name begins with its own', () => {
  const tools = ['db_admin_drop', 'db_query', 'read'];
  expect(toolsUnder('db_', ['db_', 'db_admin_'], tools)).toEqual(['query']);
});

test('warnings around JSON output are passed over', () => {
  expect(trailingDocument('[warning] slow\n[\n{"a": 1}\n]\n')).toEqual([{ a: 1 }]);
  expect(findEvent('warning\n{"type":"a"}\n{"type":"b","n":1}\n', { type: 'b' })).toEqual({ type: 'b', n: 1 });
});

test('output without the expected JSON is an error that quotes it', () => {
  expect(() => trailingDocument('please log in')).toThrow(/please log in/);
  expect(() => findEvent('please log in', { type: 'init' })).toThrow(/please log in/);
});
