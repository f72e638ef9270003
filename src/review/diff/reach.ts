import { groupBy, missingFrom, unique } from '../../base/lists.js';
import { asObject, asString } from '../../base/text/json.js';
import { parseJson } from '../../base/text/parse-json.js';
import { sentenceList } from '../../base/text/words.js';
import { textOf } from '../../base/tree/file.js';
import { capabilitiesOf, fetchedPackagesOf } from '../capabilities.js';
import { packageName } from '../plan/reach.js';
import type { Side } from './files.js';
import type { ChangeKind, PluginChange } from './model.js';

/** Endpoints, dependencies and namespaces, over the whole plugin. */
export function reachChanges(old: Side | undefined, next: Side | undefined): PluginChange[] {
  const compare = (kind: ChangeKind, read: (side: Side) => Map<string, string>, widens = true) => {
    const itemsOf = (side?: Side) => (side ? read(side) : new Map<string, string>());
    const [before, after] = [itemsOf(old), itemsOf(next)];
    return [
      ...[...after].flatMap(([name, note]): PluginChange[] =>
        before.has(name)
          ? []
          : [{ kind, name, change: 'added', widens, details: note ? [{ text: note, widens }] : [] }],
      ),
      ...missingFrom(after.keys(), [...before.keys()]).map(
        (name): PluginChange => ({ kind, name, change: 'removed', widens: false, details: [] }),
      ),
    ];
  };
  return [
    ...compare('host', hostsWithUsers),
    ...compare('dependency', dependenciesOf),
    // What a namespace holds is compared by itself.
    ...compare('namespace', ({ plan }) => new Map(plan.namespaces.map((name) => [name, ''])), false),
  ];
}

function hostsWithUsers({ plan }: Side): Map<string, string> {
  const hosts = groupBy(
    capabilitiesOf(plan).filter(({ kind }) => kind === 'hosts'),
    ({ value }) => value,
  );
  return new Map(
    [...hosts].map(([host, uses]) => [host, `named by ${sentenceList(unique(uses.map(({ by }) => by)))}`]),
  );
}

/** Packages fetched at run time, and those that a shipped `package.json` depends on. */
function dependenciesOf({ plan, plugin }: Side): Map<string, string> {
  const dependencies = new Map<string, string>();
  for (const [path, file] of plugin.files) {
    if (!/(?:^|\/)package\.json$/.test(path) || path.includes('node_modules/')) continue;
    const parsed = parseJson(textOf(file) ?? '');
    const fields = 'value' in parsed ? asObject(parsed.value) : {};
    const declared = { ...asObject(fields.dependencies), ...asObject(fields.optionalDependencies) };
    for (const [name, range] of Object.entries(declared)) {
      dependencies.set(`npm ${name}@${asString(range) ?? ''}`, `declared in ${path}`);
    }
  }
  for (const { fetched, by } of fetchedPackagesOf(plan)) {
    dependencies.set(packageName(fetched), `fetched at run time by ${by}, ${fetched.pinned ? 'pinned' : 'not pinned'}`);
  }
  return dependencies;
}
