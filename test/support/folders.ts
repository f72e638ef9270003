import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

export class Link {
  constructor(readonly target) {}
}

export class Executable {
  constructor(readonly text) {}
}

/** A new folder with a space in its path. The run's temporary folder goes when the run ends. */
export function newFolder() {
  return realpathSync(mkdtempSync(join(tmpdir(), 'with space-')));
}

/** Writes text, bytes, JSON values, links and executables. `undefined` writes nothing. */
export function folderWith(files, folder = newFolder()) {
  for (const [path, content] of Object.entries(files)) {
    if (content === undefined) continue;
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    if (content instanceof Link) symlinkSync(content.target, file);
    else if (content instanceof Executable) writeFileSync(file, content.text, { mode: 0o755 });
    else if (typeof content === 'string' || Buffer.isBuffer(content)) writeFileSync(file, content);
    else writeFileSync(file, `${JSON.stringify(content, null, 2)}\n`);
  }
  return folder;
}

export function pathsIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).split(sep).join('/'))
    .sort();
}

/** Every file's bytes and run bit, and every link's target, for comparing two folders. */
export function contentsOf(folder) {
  const describeFile = (file) => {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) return `-> ${readlinkSync(file)}`;
    return (stats.mode & 0o100 ? 'x ' : '') + readFileSync(file, 'latin1');
  };
  return Object.fromEntries(pathsIn(folder).map((path) => [path, describeFile(join(folder, path))]));
}

export const textIn = (...path) => readFileSync(join(...path), 'utf8');
export const jsonIn = (...path) => JSON.parse(textIn(...path));
