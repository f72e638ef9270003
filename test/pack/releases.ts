import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { pack } from '../../src/commands/pack.js';
import { extractArchive } from '../../src/source/archive.js';
import { Executable, jsonIn, newFolder, projectRoot } from '../support/folders.js';
import { pluginFolder } from '../support/plugins.js';

/** A signed release in format 1, beside its signer's public key. Every later version must still verify it. */
export const STORED_RELEASE = join(projectRoot, 'test/pack/stored-v1.tar.gz');

export const SAMPLE = {
  skills: ['alpha'],
  servers: { tool: { type: 'stdio', command: './bin/serve' } },
  files: { 'bin/serve': new Executable('#!/bin/sh\nexec cat\n'), 'docs/é long.md': 'Words. '.repeat(500) },
};

/** Packs a folder, or a plugin's description, into a new folder. By default only the portable bundle. */
export async function packed(plugin, options = {}) {
  const source = typeof plugin === 'string' ? plugin : pluginFolder(plugin);
  const out = options.out ?? join(newFolder(), 'release');
  const report = await pack(ADAPTERS, { source, targets: ['portable'], ...options, out });
  return {
    ...report,
    source,
    out,
    found: [...report.diagnostics, ...report.plugins.flatMap(({ diagnostics }) => diagnostics)],
    manifest: () => jsonIn(out, 'plugport-release.json'),
    archiveOf: (target) => resolve(report.plugins[0].artifacts.find((each) => each.target === target).path),
  };
}

export function expectRefused({ ok, written, out, found }, ...codes) {
  const errors = found.filter(({ severity }) => severity === 'error').map(({ code }) => code);
  expect({ ok, written, errors, exists: existsSync(out) }).toEqual({
    ok: false,
    written: false,
    errors: codes,
    exists: false,
  });
}

export async function unpacked(archive) {
  const folder = join(newFolder(), 'unpacked');
  await extractArchive(archive, folder);
  return folder;
}

export const sumOfFile = (...path) =>
  createHash('sha256')
    .update(readFileSync(join(...path)))
    .digest('hex');

export function flipByte(file, at = undefined) {
  const bytes = readFileSync(file);
  bytes[at ?? bytes.length >> 1] ^= 1;
  writeFileSync(file, bytes);
}
