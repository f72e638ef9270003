import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { displayPath } from '../../base/text/display-path.js';
import { printable } from '../../base/text/printable.js';
import { slug, unusedName } from '../../base/text/words.js';
import { type PluginFile, textFile } from '../../base/tree/file.js';
import { writeFiles } from '../../emit/output/files.js';

export const TRANSCRIPT_FOLDER = 'transcripts';

/** The conversations that outlast a run: among the reports, or else in a temporary folder that only the user can read. */
export class Transcripts {
  /** By their paths in the folder of the reports, with which they are written. */
  readonly files = new Map<string, PluginFile>();
  #temporary: string | undefined;

  constructor(private readonly out: string | undefined) {}

  /** Gives the file's path. `names` lead to it, and `text` must hold no secret. */
  add(names: readonly string[], text: string): string {
    const stem = [TRANSCRIPT_FOLDER, ...names.map((name) => slug(name, 'scenario'))].join('/');
    const path = `${unusedName(stem, (taken) => this.files.has(`${taken}.txt`))}.txt`;
    const file = textFile(text.replace(/[^\n\t]+/g, printable));
    this.files.set(path, file);
    if (this.out !== undefined) return displayPath(join(this.out, path));
    this.#temporary ??= mkdtempSync(join(tmpdir(), 'plugport-test-'));
    writeFiles(this.#temporary, new Map([[path, file]]));
    return join(this.#temporary, path);
  }
}
