import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { verify } from '../../src/commands/verify.js';
import { flipByte, packed, SAMPLE, STORED_RELEASE, unpacked } from '../pack/releases.js';
import { contentsOf, folderWith, newFolder, textIn } from '../support/folders.js';
import { describeUnless } from '../support/shared.js';
import { missingCommand, tool } from './runner.js';

describeUnless(missingCommand('unzip', 'tar', 'sha256sum'), 'the system’s own tools', () => {
  test('check the sums, and unpack each archive to what plugport reads from it', async () => {
    const files = { ...SAMPLE.files, [`${'long folder/'.repeat(25)}名前.md`]: '', large: Buffer.alloc(3e6, 'ab') };
    const { out, manifest } = await packed({ ...SAMPLE, files }, { targets: ['all'] });
    expect(tool(out, 'sha256sum', '--check', '--strict', 'SHA256SUMS').match(/: OK$/gm)).toHaveLength(13);
    for (const { name } of manifest().assets) {
      const [archive, folder] = [join(out, name), newFolder()];
      if (name.endsWith('gz')) tool(folder, 'tar', '-xzf', archive);
      else tool(folder, 'unzip', archive);
      const contents = contentsOf(folder);
      expect(contents, name).toEqual(contentsOf(await unpacked(archive)));
      expect(Object.values(contents), name).toContain('x #!/bin/sh\nexec cat\n');
    }
  });
});

describeUnless(missingCommand('ssh-keygen'), 'a signed release', () => {
  const keys = newFolder();
  const [author, stranger] = [join(keys, 'author'), join(keys, 'stranger')];
  const signersFile = (text) => join(folderWith({ allowed: text }), 'allowed');
  const allowing = (key, options = '') => signersFile(`me@example.com ${options}${textIn(`${key}.pub`)}`);
  const verdict = async (release, signers) => {
    const { ok, signer, diagnostics } = await verify(ADAPTERS, { release, signers });
    return { ok, signer, message: diagnostics[0]?.message };
  };
  const failure = (text) => ({ ok: false, signer: undefined, message: expect.stringContaining(text) });
  let release: Awaited<ReturnType<typeof packed>>;
  beforeAll(async () => {
    for (const key of [author, stranger]) tool(keys, 'ssh-keygen', '-t', 'ed25519', '-N', '', '-f', key);
    release = await packed(SAMPLE, { sign: author });
  });

  test('verifies with its signer, as a folder and as one archive', async () => {
    for (const path of [release.out, release.archiveOf('portable')]) {
      expect(await verdict(path, allowing(author))).toEqual({ ok: true, signer: 'me@example.com' });
    }
  });

  test('verifies with ssh-keygen alone', () => {
    const command = 'ssh-keygen -Y verify -f "$1" -I me@example.com -n plugport-release -s SHA256SUMS.sig < SHA256SUMS';
    expect(tool(release.out, 'sh', '-c', command, 'sh', allowing(author))).toMatch(/^Good /);
  });

  test('takes bare public keys, also as Windows saves them', async () => {
    const signers = signersFile(
      `\ufeff${textIn(`${stranger}.pub`)}${textIn(`${author}.pub`)}`.replaceAll('\n', '\r\n'),
    );
    expect(await verdict(release.out, signers)).toEqual({ ok: true, signer: expect.stringMatching(/^SHA256:/) });
    await expect(verdict(release.out, signersFile(''))).rejects.toThrow(/no SSH public key/);
  });

  test('fails with a wrong signer, or one that is allowed only for something else', async () => {
    for (const signers of [allowing(stranger), `${stranger}.pub`, allowing(author, 'namespaces="git" ')]) {
      expect(await verdict(release.out, signers)).toEqual(failure('does not allow'));
    }
  });

  test('fails when its signature is of other sums, or damaged', async () => {
    const other = await packed({});
    copyFileSync(join(release.out, 'SHA256SUMS.sig'), join(other.out, 'SHA256SUMS.sig'));
    expect(await verdict(other.out, allowing(author))).toEqual(failure('is no signature of this'));
    const { out } = await packed({}, { sign: author });
    flipByte(join(out, 'SHA256SUMS.sig'));
    expect(await verdict(out, allowing(author))).toEqual(failure('is no signature of this'));
  });

  test('says so when nobody checked the signature', async () => {
    expect(await verdict(release.out, undefined)).toEqual({ ok: true, message: 'SHA256SUMS.sig was not checked.' });
  });

  test('is the same each time with an Ed25519 key', async () => {
    expect(contentsOf((await packed(SAMPLE, { sign: author })).out)).toEqual(contentsOf(release.out));
  });

  test('is not written when the key cannot sign', async () => {
    const out = join(newFolder(), 'release');
    await expect(packed({}, { out, sign: signersFile('no key') })).rejects.toThrow(/cannot sign/);
    expect(existsSync(out)).toBe(false);
  });

  test('of format 1 still verifies', async () => {
    const stored = await unpacked(STORED_RELEASE);
    expect((await verdict(join(stored, 'release'), join(stored, 'signer.pub'))).ok).toBe(true);
  });
});
