import { expect, test } from 'vitest';
import { commandLine, dataFolder, nativePath } from '../../../runtime/hooks/platform.mjs';

const windows = (Path, ...files) => ({ platform: 'win32', env: { Path }, exists: (path) => files.includes(path) });
const expand = (text) => text.replace('${ROOT}', 'C:\\My Plugin');
const [SYSTEM, WSL] = ['C:\\Windows\\System32', 'C:\\Windows\\System32\\bash.exe'];

test("on Windows, a shell command goes to Git's bash and never to that of WSL", () => {
  const machine = windows(`${SYSTEM};"C:\\Git\\cmd"`, WSL, 'C:\\Git\\cmd\\git.exe', 'C:\\Git\\bin\\bash.exe');
  expect(commandLine({ command: 'a | b' }, expand, machine)).toEqual(['C:\\Git\\bin\\bash.exe', '-c', 'a | b']);
  expect(() => commandLine({ command: 'a | b' }, expand, windows(SYSTEM, WSL))).toThrow('Git for Windows');
});

test('without bash, a plain command is started directly', () => {
  const line = commandLine({ command: 'node "${ROOT}"/a.js --b=c' }, expand, windows('C:\\n', 'C:\\n\\node.exe'));
  expect(line).toEqual(['C:\\n\\node.exe', 'C:\\My Plugin/a.js', '--b=c']);
});

test.each(['node a.js > b', 'node "$(a)"', 'node $A', 'A=1 node a.js', 'node *.js'])('%s is not plain', (command) =>
  expect(() => commandLine({ command }, expand, windows('C:\\n', 'C:\\n\\node.exe'))).toThrow('needs bash'),
);

test('on Windows, no program is taken from the working folder', () => {
  const machine = windows('.;;bin', 'node.exe', 'bin\\node.exe');
  expect(() => commandLine({ command: 'node', args: [] }, expand, machine)).toThrow('node is not a program on PATH');
});

test('a command for PowerShell runs on Windows only', () => {
  const handler = { windowsCommand: './a.ps1' };
  const [program, ...args] = commandLine(handler, expand, windows('C:\\p', 'C:\\p\\powershell.exe'));
  expect([program, args.at(-1).split('\n')[0]]).toEqual(['C:\\p\\powershell.exe', './a.ps1']);
  expect(commandLine(handler, expand, { platform: 'linux' })).toBeUndefined();
});

test('elsewhere, sh stands in for a missing bash', () => {
  const shell = (exists) =>
    commandLine({ command: 'a' }, expand, { platform: 'linux', env: { PATH: '/b' }, exists })[0];
  expect([shell(() => true), shell(() => false)]).toEqual(['/b/bash', '/bin/sh']);
});

test.each([
  ['win32', '/c:/My Work/app', 'c:\\My Work\\app'],
  ['win32', 'C:\\app', 'C:\\app'],
  ['linux', '/c:/app', '/c:/app'],
])('on %s, the project %s is %s', (platform, path, native) => expect(nativePath(path, { platform })).toBe(native));

test.each([
  ['win32', 'C:\\u', {}, 'C:\\u\\AppData\\Local\\p\\d'],
  ['win32', 'C:\\u', { DATA: 'D:\\given' }, 'D:\\given'],
  ['darwin', '/u', {}, '/u/Library/Application Support/p/d'],
  ['linux', '/u', { DATA: '${DATA}' }, '/u/.local/share/p/d'],
])('the data folder on %s, for %s and %j', (platform, home, env, folder) =>
  expect(dataFolder({ variable: 'DATA', path: 'p/d' }, { platform, env, home })).toBe(folder),
);
