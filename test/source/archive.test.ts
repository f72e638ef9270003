import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { explainError } from '../../src/model/diagnostics/error.js';
import { extractArchive } from '../../src/source/archive.js';
import { contentsOf, newFolder } from '../support/folders.js';
import { saved, tarGz, zip } from './archives.js';

async function extracted(bytes, options = {}) {
  const around = newFolder();
  const code = await extractArchive(saved(bytes), join(around, 'out'), options).catch(
    (error) => explainError(error).code,
  );
  expect(readdirSync(around).filter((name) => name !== 'out')).toEqual([]);
  return code ?? contentsOf(join(around, 'out'));
}

describe.each([
  ['zip', zip],
  ['tar.gz', tarGz],
])('a %s', (_, pack) => {
  test('keeps bytes, run bits, accents and inner links', async () => {
    const entries = [
      { name: './bin/' },
      { name: 'bin/run', text: 'go\r\n', mode: 0o4777 },
      { name: 'café/__proto__', text: 'x' },
      { name: 'empty' },
      { name: 'café/run', symlink: '../bin/run' },
    ];
    expect(await extracted(pack(entries))).toEqual({
      'bin/run': 'x go\r\n',
      'café/__proto__': 'x',
      empty: '',
      'café/run': '-> ../bin/run',
    });
  });

  test.each([
    ['a parent path', [{ name: '../escaped', text: 'x' }]],
    ['a parent path further in', [{ name: 'a/../../escaped', text: 'x' }]],
    ['a parent path with backslashes', [{ name: '..\\escaped', text: 'x' }]],
    ['an absolute path', [{ name: join(newFolder(), 'escaped'), text: 'x' }]],
    ['a drive', [{ name: 'C:/escaped', text: 'x' }]],
    ['a link out', [{ name: 'link', symlink: '..' }]],
    ['an absolute link', [{ name: 'link', symlink: newFolder() }]],
    [
      'a file below a link',
      [
        { name: 'link', symlink: '.' },
        { name: 'link/escaped', text: 'x' },
      ],
    ],
    [
      'links that lead out together',
      [
        { name: 'a/up', symlink: '..' },
        { name: 'out', symlink: 'a/up/..' },
      ],
    ],
    [
      'one path twice',
      [
        { name: 'a', text: '1' },
        { name: 'a', text: '2' },
      ],
    ],
    [
      'a file where a folder is',
      [
        { name: 'a', text: '1' },
        { name: 'a/b', text: '2' },
      ],
    ],
  ])('is refused for %s', async (_, entries) => {
    expect(await extracted(pack(entries))).toBe('archive-unsafe');
  });

  test('is refused past a limit', async () => {
    const entries = ['a', 'b', 'c'].map((name) => ({ name, text: '1234' }));
    const within = (archiveEntries, unpackedBytes) =>
      extracted(pack(entries), { limits: { archiveEntries, unpackedBytes } });
    expect(await within(3, 12)).toEqual({ a: '1234', b: '1234', c: '1234' });
    expect(await within(2, 12)).toBe('limit-exceeded');
    expect(await within(3, 11)).toBe('limit-exceeded');
  });

  test('is refused when cut short anywhere', async () => {
    const noise = (seed) => Array.from({ length: 2000 }, (_, index) => Math.sin(seed + index)).join();
    const bytes = pack([1, 2, 3].map((seed) => ({ name: `file-${seed}`, text: noise(seed) })));
    for (const share of [0.01, 0.3, 0.6, 0.99]) {
      expect(await extracted(bytes.subarray(0, Math.floor(bytes.length * share)))).toBe('archive-invalid');
    }
  });
});

test('a zip with a flipped byte is refused', async () => {
  const bytes = zip([{ name: 'a', text: 'intact' }]);
  bytes[bytes.indexOf('intact')] ^= 1;
  expect(await extracted(bytes)).toBe('archive-invalid');
});

test("PowerShell's backslashes separate folders", async () => {
  expect(await extracted(zip([{ name: 'a\\b', text: 'x' }]))).toEqual({ 'a/b': 'x' });
});

test('a hard link becomes a copy, of an earlier file only', async () => {
  expect(
    await extracted(
      tarGz([
        { name: 'a', text: 'x' },
        { name: 'b', hardlink: 'a' },
      ]),
    ),
  ).toEqual({ a: 'x', b: 'x' });
  expect(await extracted(tarGz([{ name: 'b', hardlink: '../a' }]))).toBe('archive-unsafe');
});

test('a FIFO is refused', async () => {
  expect(await extracted(tarGz([{ name: 'pipe', type: 'FIFO' }]))).toBe('archive-unsafe');
});

test('a huge entry is refused on its header alone', async () => {
  expect(await extracted(tarGz([{ name: 'huge', size: 3 * 2 ** 30, text: 'x'.repeat(2 ** 22) }]))).toBe(
    'limit-exceeded',
  );
});

test('another kind of file is named as such', async () => {
  expect(await extracted(Buffer.from('{}'))).toBe('source-not-found');
  expect(await extracted(Buffer.alloc(0))).toBe('source-not-found');
});
