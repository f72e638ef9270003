import { quote } from '../base/text/words.js';
import { chunksOf } from '../base/tree/chunks.js';
import type { PluginFile } from '../base/tree/file.js';
import { ARCHITECTURES, type Platform, SYSTEMS } from '../model/contract/release-form.js';
import { PlugportError } from '../model/diagnostics/error.js';

export function parsePlatform(label: string): Platform {
  for (const system of SYSTEMS) {
    if (label === system) return { system };
    const architecture = ARCHITECTURES.find((candidate) => label === `${system}-${candidate}`);
    if (architecture) return { system, architecture };
  }
  throw new PlugportError('usage', `There is no platform named ${quote(label)}.`, {
    hint: 'Name darwin, linux or win32, alone or with -x64 or -arm64, such as linux-x64.',
  });
}

const MACH_O = [0xcffaedfe, 0xcefaedfe];
const ELF = 0x7f454c46;

/** The system that a native program or library is built for. */
export function nativeSystem(file: PluginFile): string | undefined {
  const [head] = chunksOf(file);
  if (!head || head.length < 64) return undefined;
  const magic = head.readUInt32BE(0);
  if (magic === ELF) return 'Linux';
  // A Java class starts as a universal binary does, and goes on with a version that is over any count of processors.
  if (MACH_O.includes(magic) || (magic === 0xcafebabe && head.readUInt32BE(4) < 20)) return 'macOS';
  if (magic >>> 16 !== 0x4d5a) return undefined;
  const header = head.readUInt32LE(60);
  return head.toString('latin1', header, header + 4) === 'PE\0\0' ? 'Windows' : undefined;
}
