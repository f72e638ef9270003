import { asObject, isObject, isSameJson, type JsonObject } from '../../../base/text/json.js';
import { parseJsonAsTyped } from '../../../base/text/parse-json.js';
import { slug } from '../../../base/text/words.js';
import { jsonFile, type PluginFile, textOf } from '../../../base/tree/file.js';
import { type FileTree, fileAt } from '../../../base/tree/tree.js';
import { ledgerEntry, translated } from '../../../model/ledger.js';
import type { Plugin } from '../../../model/plugin.js';
import { readJsonDocument } from '../../document.js';
import type { Located } from '../../load.js';
import { type Converted, type ConvertOptions, convertPlugin } from '../convert.js';
import { readConverted } from '../load.js';
import { type ImportChoice, PROJECT } from './choose.js';
import { gatherDescribed } from './described.js';
import { declaredInputs, inputEntries, packageOf, partEntries, removeKeys } from './finish.js';
import { Gathering, type Importing } from './gathering.js';
import { accountForRest, accountForSettings, gatherProject, serverKeys } from './project.js';
import { ProjectFiles } from './project-files.js';
import { gatherServers, liftedServers, serversIn } from './server-list.js';

interface ImportOptions extends Pick<Located, 'disk' | 'surroundings'> {
  folderName: string;
  /** The source was an archive. */
  isPacked: boolean;
  /** The source was one file, so that its neighbours are no concern. */
  isOneFile: boolean;
}

/** Makes a portable package of a source that is no plugin. There is none once a fault has been reported. */
export function importSource(
  context: Importing,
  choice: ImportChoice,
  options: ImportOptions,
): { converted: Converted; plugin?: Plugin } | undefined {
  const gathering = new Gathering(context);
  const { described, files } = choice;
  gathering.metadata = { name: slug(options.folderName, 'plugin') };
  if (choice.name === PROJECT) gatherProject(gathering);
  else if (!described) gatherLists(gathering, files);
  else if (!gatherDescribed(gathering, { ...described, ...options, file: files[0] as string })) return undefined;
  const holdsFiles = described?.format.archive !== undefined;
  if (choice.name !== PROJECT && !holdsFiles && !options.isOneFile)
    accountForRest(gathering, (name) => files.some((file) => file.split('/', 1)[0] === name));

  const converted = packageOf(gathering, options.folderName);
  removeKeys(gathering, converted, !holdsFiles);
  context.findings.hideExcerpts();
  const plugin = readConverted(context, context.adapters, converted);
  if (!plugin) return { converted };
  converted.ledger.push(...partEntries(gathering, plugin));
  if ([plugin.skills, plugin.servers, plugin.parts].every(({ length }) => length === 0)) {
    const hint = 'Name the folder that holds the parts, or mend what the other findings name.';
    context.findings.report('nothing-converted', { file: files[0] ?? '.' }, 'It holds no part to convert.', { hint });
    return { converted };
  }
  return { converted, plugin };
}

function gatherLists(gathering: Gathering, lists: readonly string[]): void {
  const { context, servers } = gathering;
  const files = new ProjectFiles(gathering);
  for (const file of lists) {
    const document = readJsonDocument(context, file, 'Its servers are not converted.', parseJsonAsTyped);
    if (!isObject(document)) continue;
    const owner = context.projects.find(({ layout }) => layout.configs?.some(({ path }) => path === file));
    gatherServers(gathering, files, file, document, owner);
    gathering.record('file', file, [translated('It is read as a list of servers.')]);
    accountForSettings(
      gathering,
      file,
      document,
      serverKeys(gathering, document),
      owner?.layout.configs?.find(({ path }) => path === file),
    );
  }
  const [only, ...others] = new Set(servers.map(({ name }) => name));
  if (only && others.length === 0) gathering.metadata.name = slug(only, 'plugin');
}

/** Converts a folder that has no manifest as any plugin, but with inputs in place of the keys in its lists of servers. */
export function convertWithoutKeys(context: Importing, options: ConvertOptions): Converted | undefined {
  const { tree, adapters, clients } = context;
  const gathering = new Gathering(context);
  const replaced = new Map<string, PluginFile>();
  for (const file of new Set(clients.flatMap(({ format }) => format.servers.files))) {
    const parsed = parseJsonAsTyped(textOf(fileAt(tree, file)) ?? '');
    const document = asObject('value' in parsed ? parsed.value : undefined);
    const servers = liftedServers(gathering, file, document);
    const entries: JsonObject = Object.fromEntries(servers.map(({ name, entry }) => [name, entry]));
    const {
      at: [wrapper],
      entries: written,
    } = serversIn(document);
    if (isSameJson(entries, written)) continue;
    replaced.set(file, jsonFile(wrapper ? { [wrapper]: entries } : entries));
    for (const { name, changes } of servers) gathering.ledger.push(ledgerEntry('server', name, changes));
  }
  if (replaced.size === 0) return convertPlugin(context, adapters, clients, options);

  const lifted: FileTree = {
    entry(path) {
      const [entry, file] = [tree.entry(path), replaced.get(path)];
      return file && entry.kind === 'file' ? { ...entry, file } : entry;
    },
    list: (folder) => tree.list(folder),
  };
  context.findings.hideExcerpts();
  const inputs = declaredInputs(gathering);
  const converted = convertPlugin({ ...context, tree: lifted }, adapters, clients, { ...options, inputs });
  converted?.ledger.push(...gathering.ledger, ...inputEntries(gathering, Object.keys(inputs)));
  if (converted) removeKeys(gathering, converted, false);
  return converted;
}
