import { quote, sample } from '../../../base/text/words.js';
import type { Draft } from '../../../model/contract/draft.js';
import type { LanguageEntry } from '../../../model/language-server.js';
import { cosmeticLoss, dropped } from '../../../model/ledger.js';
import { type LanguageList, placeOfEntry } from '../../../read/parts/language-servers.js';

export type UsableEntry = Required<LanguageEntry>;

export const isReadBy = ({ traits }: Draft, { source }: Pick<LanguageEntry, 'source'>) =>
  traits.parts?.dialects.includes(source.dialect) === true;

/** Picks one version of each language server for a client, and accounts for every other name. */
export function chooseServers(draft: Draft, lists: readonly LanguageList[], whyNone?: string): UsableEntry[] {
  const { override, context, ledger } = draft;
  const waive = (name: string, reason: string) => ledger.push(cosmeticLoss('lsp', name, reason));
  const isOmitted = (...names: string[]) =>
    ['lsp', ...names.map((name) => `lsp:${name}`)].some((item) => override.omit?.includes(item));
  const OMITTED = 'The settings omit it for this target.';

  for (const { source, unreadable } of lists.filter(({ entries }) => entries.length === 0)) {
    if (isOmitted(source.name)) waive(source.name, OMITTED);
    else if (!unreadable) waive(source.name, 'It holds no language server.');
    else draft.record('lsp', source.name, [dropped(`It ${unreadable.cause}.`, { file: source.file })]);
  }

  const entries = lists.flatMap((list) => list.entries);
  // Where one client finds a name twice, the later entry replaces the earlier.
  const versions = new Map(entries.map((entry) => [`${entry.source.dialect} ${entry.name}`, entry]));
  const rank = (entry: LanguageEntry) => (entry.server ? 0 : 2) + (isReadBy(draft, entry) ? 0 : 1);
  const chosen: UsableEntry[] = [];
  const settled = new Set<string>();
  for (const entry of [...versions.values()].sort((a, b) => rank(a) - rank(b))) {
    const { name, source, server, faults } = entry;
    if (settled.has(name)) continue;
    settled.add(name);
    const lose = (reason: string) => draft.record('lsp', name, [dropped(reason, placeOfEntry(entry))]);
    const isOwn = isReadBy(draft, entry);
    const standIn = isOwn ? undefined : chosen.find((other) => doesSameJob(other, entry));

    if (isOmitted(name, source.name)) waive(name, OMITTED);
    else if (!isOwn && override.translate?.languageServers === false)
      waive(name, `It is not translated, since overrides.${context.owner.id}.translate.languageServers is false.`);
    else if (!server) lose(`It cannot be read: ${sample(faults)}.`);
    else if (whyNone) lose(whyNone);
    else if (standIn) waive(name, `The language server ${quote(standIn.name)} does its job here.`);
    else chosen.push({ ...entry, server });
  }
  return chosen;
}

/** Authors write one server for several clients, under a name that suits each. */
function doesSameJob(standing: UsableEntry, { source, server }: LanguageEntry): boolean {
  const endings = Object.keys(server?.languages ?? {});
  const covers = endings.length > 0 && endings.every((ending) => Object.hasOwn(standing.server.languages, ending));
  return covers && standing.source.dialect !== source.dialect;
}
