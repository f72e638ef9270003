import { asObject, type JsonObject } from '../../../base/text/json.js';
import { parseJsonAsTyped } from '../../../base/text/parse-json.js';
import { count } from '../../../base/text/words.js';
import { jsonFile, lenientTextOf, type PluginFile, pathAndParents } from '../../../base/tree/file.js';
import { type FileTree, fileAt, insidePath } from '../../../base/tree/tree.js';
import type { Adapter } from '../../../model/contract/adapter.js';
import type { DescribedServer, ServerFormat } from '../../../model/contract/server-format.js';
import { cosmeticLoss, degraded, translated } from '../../../model/ledger.js';
import { NAMESPACE } from '../../../model/settings.js';
import { MANIFEST_FILE, MANIFEST_SCHEMA, SERVERS_FILE, SERVERS_SCHEMA } from '../../../model/standard.js';
import { readJsonDocument } from '../../document.js';
import { selectFiles } from '../../shipping/shipping.js';
import { ShippingTree, type Surroundings } from '../../shipping/shipping-tree.js';
import { reportUnshipped } from '../../shipping/unshipped.js';
import type { Gathering } from './gathering.js';
import { Lifter } from './lift.js';

/** A format for one server, and the client whose format it is. */
export interface OwnedFormat {
  format: ServerFormat;
  adapter?: Adapter;
}

interface DescribedSource extends OwnedFormat {
  file: string;
  /** The folder with all its files, whether or not they would ship. */
  disk: FileTree;
  surroundings: Surroundings;
  /** Its author has chosen its files already. */
  isPacked: boolean;
}

const DEPENDENCIES = /^(?:.*?\/)??node_modules(?=\/|$)/;

/** Takes the one server that a document describes. False once a fault has been reported. */
export function gatherDescribed(gathering: Gathering, source: DescribedSource): boolean {
  const { context, values } = gathering;
  const { format, adapter, file, disk } = source;
  const document = readJsonDocument(context, file, 'Nothing is converted.', parseJsonAsTyped);
  if (document === undefined) return false;
  const described = format.read(asObject(document), {
    tree: disk,
    declare: (wanted, input, changes = []) =>
      values.declare(`declared ${wanted.id}`, wanted, input, [translated(`${file} declares it.`), ...changes]),
  });
  if ('fault' in described) {
    context.findings.report('manifest-invalid', { file }, `${file} ${described.fault}.`, {
      hint: described.hint ?? 'Mend it, or convert another description of the server.',
    });
    return false;
  }

  const { metadata, server, original, fields, ledger } = described;
  gathering.metadata = metadata;
  gathering.ledger.push(...ledger);
  gathering.record('file', file, [translated('It is read as the description of a server.')]);
  gathering.settings = { ...original?.settings, overrides: adapter && fields && { [adapter.id]: { fields } } };
  if (server) {
    const { name, at, changes } = server;
    const lifter = new Lifter(values, name);
    const entry = lifter.entry(server.entry);
    gathering.servers.push({ name, entry, origin: { file, at }, changes: [...changes, ...lifter.changes] });
  }
  if (format.archive) gatherFiles(gathering, source, described);
  if (original?.mcpServers)
    gathering.files.set(SERVERS_FILE, jsonFile({ $schema: SERVERS_SCHEMA, mcpServers: original.mcpServers }));
  return true;
}

/** A bundle runs from its own files, so its packages and built code ship, although a repository ignores them. */
function gatherFiles(gathering: Gathering, source: DescribedSource, { server, original }: DescribedServer): void {
  const { context, files, ledger } = gathering;
  const named = [...JSON.stringify([server?.entry, original]).matchAll(/(?:\$\{PLUGIN_ROOT\}|"\.)\/([^"$:;]+)/g)];
  const needed = named.flatMap(([, path = '']) => insidePath(path) || []);
  const { tree, isForced } = bundleTree(context.adapters, source, needed);
  const selection = selectFiles(tree);
  for (const [path, file] of selection.files) if (path !== source.file) files.set(path, file);
  for (const [path, reason] of selection.leftOut) gathering.leftOut.set(path, reason);
  reportUnshipped({ ...context, tree }, context.adapters, { ...selection, linkedIn: new Map() }, ledger);

  const lists = context.clients.flatMap(({ format }) => format.servers.files);
  for (const path of new Set([MANIFEST_FILE, SERVERS_FILE, ...lists]))
    if (files.delete(path))
      ledger.push(cosmeticLoss('file', path, `It is no part of the server that ${source.file} describes.`));

  // A zip that was made on Windows has no run bits.
  const program = /^\$\{PLUGIN_ROOT\}\/(.+)/.exec(String(server?.entry.command))?.[1] ?? '';
  const file = files.get(program);
  if (file && !file.executable) {
    files.set(program, {
      executable: true,
      size: file.size,
      diskPath: file.diskPath,
      read: () => file.read(),
    } satisfies PluginFile);
    gathering.record('file', program, [translated('It is made executable, since it is the command.')]);
  }

  const folders = [...files.keys()].flatMap((path) => DEPENDENCIES.exec(path)?.[0] ?? []);
  for (const folder of new Set(folders)) {
    const size = count(folders.filter((each) => each === folder).length, 'file');
    const message = `${folder} ships as it is, with ${size}, since the server has no other way to get its packages.`;
    context.findings.report('packages-ship', { file: folder }, message);
    const isLinked = tree.entry(`${folder}/.pnpm`).kind === 'folder';
    const links = "Its links become copies, in which pnpm's packages do not find each other.";
    const hint = 'Install the packages with npm, and convert again.';
    if (isLinked)
      context.findings.report('import-unresolved', { file: folder }, `${folder} will not work. ${links}`, { hint });
    gathering.record('file', folder, [
      translated(message.replace(folder, 'It')),
      ...(isLinked ? [degraded(links)] : []),
    ]);
  }
  // Named, they also ship from a repository that ignores them.
  const tops = new Set([...files.keys()].map((path) => path.split('/', 1)[0] as string));
  if ([...files.keys()].some((path) => isForced(path) || path.endsWith('.gitignore')))
    gathering.settings.files = [...tops].map((top) => top.replace(/[*?[\]\\]|^[!#]/g, '\\$&'));
}

function bundleTree(
  adapters: readonly Adapter[],
  { disk, surroundings, format, isPacked }: DescribedSource,
  needed: readonly string[],
) {
  const ignoreFile = isPacked ? undefined : fileAt(disk, format.archive?.ignoreFile ?? '');
  const exclude = lenientTextOf(ignoreFile)?.split(/\r?\n/);
  const shippingBy = (settings: JsonObject) => {
    const file = jsonFile({ $schema: MANIFEST_SCHEMA, extensions: { [NAMESPACE]: settings } });
    const entry: FileTree['entry'] = (path) =>
      path === MANIFEST_FILE ? { kind: 'file', realPath: path, file } : disk.entry(path);
    return new ShippingTree({ entry, list: (folder) => disk.list(folder) }, adapters, surroundings);
  };
  const [usual, all] = [shippingBy({ exclude }), shippingBy({ exclude, files: ['*'] })];
  const built = new Set(
    needed.flatMap((path) => [...pathAndParents(path)]).filter((path) => usual.entry(path).leftOut === 'ignored'),
  );
  const isForced = (path: string) =>
    DEPENDENCIES.test(path) || [...pathAndParents(path)].some((each) => built.has(each));
  const tree: FileTree = {
    entry: (path) => (isPacked || isForced(path) ? all : usual).entry(path),
    list: (folder) => disk.list(folder),
  };
  return { tree, isForced };
}
