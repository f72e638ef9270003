import { filesUnder } from '../base/tree/file.js';
import { memoryTree } from '../base/tree/tree.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import { Findings } from '../model/diagnostics/findings.js';
import type { Plugin } from '../model/plugin.js';
import { overlayFolder } from '../model/settings.js';
import { MANIFEST_FILE, SERVERS_FILE, SKILLS_FOLDER } from '../model/standard.js';
import { readPortable } from '../read/portable.js';

export function isPortablePart(path: string): boolean {
  return path === MANIFEST_FILE || path === SERVERS_FILE || path.startsWith(`${SKILLS_FOLDER}/`);
}

/** The plugin as one target has it. An overlay's skills, manifest and servers are read like the package's own. */
export function withOverlaidParts(
  source: Plugin,
  owner: Adapter,
  adapters: readonly Adapter[],
): { plugin: Plugin; diagnostics: Diagnostic[] } {
  const { absorbed } = source;
  const isUntouched = !absorbed || owner.layouts[0].whole;
  const plugin = isUntouched
    ? source
    : { ...source, files: new Map([...source.files].filter(([path]) => !absorbed.has(path))) };
  const folder = overlayFolder(owner.id);
  const overlay = new Map([...filesUnder(plugin.files, folder)].filter(([path]) => isPortablePart(path)));
  if (overlay.size === 0) return { plugin, diagnostics: [] };

  const tree = memoryTree(new Map([...plugin.files, ...overlay]));
  const findings = new Findings(tree);
  const overlaid = readPortable({ tree, findings }, adapters);
  const diagnostics = findings
    .list()
    .filter(({ file = '' }) => overlay.has(file))
    .map((found) => ({ ...found, file: `${folder}/${found.file}` }));
  if (!overlaid) return { plugin, diagnostics };
  const losses = new Map([...plugin.losses, ...overlaid.losses].map((loss) => [`${loss.kind} ${loss.name}`, loss]));
  // The source's settings also hold what clients' own manifests add.
  const extras = overlay.has(MANIFEST_FILE) ? {} : { settings: plugin.settings, parts: plugin.parts };
  return { plugin: { ...overlaid, ...extras, losses: [...losses.values()] }, diagnostics };
}
