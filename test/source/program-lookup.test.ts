import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { askGit } from '../../src/base/process/git.js';
import { findCommand, programPaths, withFixedPath } from '../../src/base/process/search-path.js';
import { cli } from '../support/cli.js';
import { Executable, folderWith, newFolder } from '../support/folders.js';
import { portableFiles } from '../support/plugins.js';
import { commit } from './repositories.js';

test('on Windows a program is looked for in the absolute folders of PATH alone', () => {
  const path = ['.', '', 'bin', 'C:tools', '"C:\\Program Files\\Git\\cmd"', '\\\\server\\share'].join(';');
  expect(programPaths('git.EXE', path, 'win32')).toEqual([
    'C:\\Program Files\\Git\\cmd\\git.EXE',
    '\\\\server\\share\\git.EXE',
  ]);
  expect(programPaths('npm', 'C:\\n', 'win32')).toEqual(['C:\\n\\npm.exe', 'C:\\n\\npm.cmd', 'C:\\n\\npm.bat']);
  expect(programPaths('git', '', 'win32')).toEqual([]);
});

test('elsewhere too', () => {
  expect(programPaths('git', '.::node_modules/.bin:/usr/bin:', 'linux')).toEqual(['/usr/bin/git']);
});

test('what a program starts in its turn is not looked for in the working folder', () => {
  expect(withFixedPath({ Path: '.;C:\\Windows', TEMP: 'C:\\t' }, 'win32')).toEqual({
    PATH: 'C:\\Windows',
    TEMP: 'C:\\t',
    NoDefaultCurrentDirectoryInExePath: '1',
  });
  expect(withFixedPath({ PATH: ':/bin:.', Path: 'other' }, 'darwin')).toEqual({ PATH: '/bin', Path: 'other' });
  expect(withFixedPath({ PATH: '.' }, 'linux')).toEqual({ PATH: '/dev/null' });
});

test('a folder, or a file that cannot run, is no program', () => {
  const folder = folderWith({ 'a/tool/x': '', 'b/tool': '', 'c/tool': new Executable('') });
  const path = ['a', 'b', 'c'].map((name) => join(folder, name)).join(delimiter);
  expect(findCommand(['other', 'tool'], path)).toBe(join(folder, 'c', 'tool'));
});

test('git has no answer about a folder that is in no repository', () => {
  expect(askGit(newFolder(), ['rev-parse', 'HEAD'])).toBeUndefined();
});

// A PATH that starts with the working folder makes any system search as Windows does.
test.each([
  [['check', '.', '--ref', 'main']],
  [['build', '--in-place', '--target', 'claude-code']],
  [['pack', '--target', 'portable']],
])("%j runs none of the plugin's own programs", (args) => {
  const ran = join(newFolder(), 'ran');
  const standIn = new Executable(`#!/bin/sh\necho "$0" > '${ran}'\nexit 1\n`);
  const cwd = newFolder();
  commit(cwd, portableFiles({ skills: ['greet'], files: { git: standIn, 'git-upload-pack': standIn } }));
  const { status, stderr } = cli(args, { cwd, env: { PATH: ['.', '', process.env.PATH].join(delimiter) } });
  expect(existsSync(ran)).toBe(false);
  expect(status, stderr).toBe(0);
});
