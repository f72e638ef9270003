import { fileURLToPath } from 'node:url';
import { readMatrix } from '../../../src/trial/matrix/file.js';

/** A stored run of the example plugin in format 1. Never regenerate it: users keep such files. */
export const sampleMatrix = () => readMatrix(fileURLToPath(new URL('matrix-v1.json', import.meta.url)));

export const HOSTILE =
  '</p><script>alert(1)</script><img src=x> | [a](https://example.com) `b` \u001b[2J\u202e <!-- plugport:matrix:end -->\n# c';

/** The sample with `HOSTILE` in every text that a plugin, or a merged file, can choose. */
export function hostileMatrix() {
  const chosen = ['name', 'version', 'detail', 'description', 'label', 'kind', 'os'];
  return JSON.parse(JSON.stringify(sampleMatrix()), (key, value) => (chosen.includes(key) ? HOSTILE : value));
}
