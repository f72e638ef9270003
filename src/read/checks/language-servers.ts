import { uniqueBy } from '../../base/lists.js';
import { quote, sample, shellWord } from '../../base/text/words.js';
import { pathAndParents } from '../../base/tree/file.js';
import { exists } from '../../base/tree/tree.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { LanguageEntry, LanguageServer } from '../../model/language-server.js';
import { referencesOf } from '../../model/references.js';
import { adapterFor } from '../../model/registry.js';
import { overlayFolder } from '../../model/settings.js';
import { renderTemplate } from '../../model/template.js';
import { languageFormatOf, languageLists, placeOfEntry } from '../parts/language-servers.js';
import type { Check, Checking } from './check.js';
import { whyLeftOut } from './server-paths.js';

/** Each language server must load in the client that it is written for, and reach its program. */
export const checkLanguageServers: Check = (checking) => {
  const { plugin, adapters, findings } = checking;
  const lists = uniqueBy(languageLists(plugin, adapters), ({ source: { file, path, dialect } }) =>
    path === undefined ? dialect : file,
  );
  for (const { source, entries, unreadable } of lists) {
    const { file } = source;
    if (unreadable) findings.report('lsp-invalid', { file, offset: unreadable.offset }, `${file} ${unreadable.cause}.`);
    for (const entry of entries) {
      const { server, faults } = entry;
      const adapter = adapterFor(adapters, entry.dialect) as Adapter;
      const [place, subject] = [placeOfEntry(entry), `the language server ${quote(entry.name)}`];
      if (faults.length > 0) {
        const effect = server ? 'Bundles get the rest of it.' : 'No bundle gets it.';
        findings.report('lsp-invalid', place, `${adapter.label} refuses ${subject}: ${sample(faults)}. ${effect}`);
      }
      for (const { cause, hint } of server ? fileFaults(checking, entry, server, adapter) : [])
        findings.report('lsp-unreachable', place, `${adapter.label} cannot start ${subject}: ${cause}.`, { hint });
    }
  }
};

function fileFaults(
  { plugin, tree }: Checking,
  { source }: LanguageEntry,
  { start }: LanguageServer,
  adapter: Adapter,
) {
  const homesOf = (path: string) => [`${overlayFolder(source.dialect)}/${path}`, path];
  const fileAt = (path: string) => homesOf(path).flatMap((home) => plugin.files.get(home) ?? [])[0];
  const [root] = languageFormatOf(adapter)?.folders.root ?? [];

  const [command = '', script = ''] = [start.command, ...start.args].map((word) => renderTemplate(word));
  const words = start.cwd ? [] : [command.includes('/') ? command : '', /\.\w+$/.test(script) ? script : ''];
  const inProject = words
    .map((word) => word.replace(/^\.\//, ''))
    .filter(fileAt)
    .map((path) => ({
      cause: `it looks for ${path} in the user's project, not in the plugin`,
      hint: `Write "${root}/${path}".`,
    }));

  const inPlugin = referencesOf(start).flatMap(({ path, certain, field }) => {
    if (!certain) return [];
    const file = fileAt(path);
    const home = homesOf(path).find((each) => exists(tree, each));
    // Windows does not tell whether a file is executable.
    if (file && field === 'command' && !file.executable && process.platform !== 'win32')
      return { cause: `${path} is not executable`, hint: `Run: chmod +x ${shellWord(home ?? path)}` };
    // The client installs a plugin's packages itself.
    if (file || [...pathAndParents(path)].includes('node_modules')) return [];
    if (home === undefined) return { cause: `the plugin has no ${path}`, hint: 'Add the file, or correct the path.' };
    const leftOut = whyLeftOut(plugin, home);
    return leftOut ? { cause: `it needs ${path}, ${leftOut.clause}`, hint: leftOut.hint } : [];
  });
  return [...inProject, ...inPlugin];
}
