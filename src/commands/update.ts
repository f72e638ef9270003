import { type CandidateReader, withCandidates } from '../install/candidates.js';
import type { ConsentOptions } from '../install/deploy.js';
import type { Wish } from '../install/plan.js';
import type { Receipt } from '../install/receipt.js';
import type { InstallReport } from '../install/report.js';
import {
  type ChangeOptions,
  chosenReceipt,
  deployWishes,
  keptVersion,
  type Session,
  startChange,
} from '../install/session.js';
import { enclosingFolders } from '../install/store.js';
import type { Adapter } from '../model/contract/adapter.js';
import { diagnostic } from '../model/diagnostics/diagnostic.js';
import { explainError, PlugportError } from '../model/diagnostics/error.js';

export interface UpdateOptions extends ConsentOptions, ChangeOptions {
  /** By default, every plugin of the user and of the projects that the working folder is in. */
  name?: string;
  /** Moves a plugin from git to this branch, tag or commit. */
  ref?: string;
}

/** Reads each plugin's source again, and brings its clients to what that holds now, whatever the version says. */
export async function update(adapters: readonly Adapter[], options: UpdateOptions): Promise<InstallReport> {
  const { name, ref, scope } = options;
  if (ref !== undefined && name === undefined) throw new PlugportError('usage', '--ref needs the name of a plugin.');
  const session = await startChange(adapters, options);
  const { store, diagnostics } = session;
  const isInScope = ({ project }: Receipt) =>
    project === undefined
      ? scope !== 'project'
      : scope !== 'user' && enclosingFolders(session.project).includes(project);
  const receipts =
    name === undefined
      ? store.receipts((fault) => diagnostics.push(fault)).filter(isInScope)
      : [chosenReceipt(session, name, scope)];

  return withCandidates(session, async (reader) => {
    const wishes: Wish[] = [];
    for (const receipt of receipts) {
      try {
        wishes.push(...(await latestVersion(session, reader, receipt, options)));
      } catch (error) {
        const fault = explainError(error);
        const hint =
          fault.code === 'source-not-found'
            ? 'It stays installed. To update it from another place, run `plugport install` on that.'
            : fault.hint;
        diagnostics.push({ ...fault, hint, message: `${receipt.name} was not updated. ${fault.message}` });
      }
    }
    return deployWishes('update', session, wishes, options);
  });
}

async function latestVersion(
  session: Session,
  reader: CandidateReader,
  receipt: Receipt,
  { ref, onProgress }: UpdateOptions,
): Promise<Wish[]> {
  const [current] = receipt.copies;
  if (!current) return [];
  const { origin, reopen } = current;
  // Its hash allows no other content, so there is nothing to fetch.
  if (reopen.pinned && ref === undefined) {
    session.diagnostics.push(diagnostic('source-pinned', `${receipt.name} is pinned to its archive's SHA-256.`));
    return [keptVersion(session, receipt, current)];
  }
  if (origin.kind === 'git') onProgress?.(`${receipt.name}: fetching ${origin.location}`);
  const { found, diagnostics } = await reader.read({
    ...reopen,
    source: origin.location,
    ref: ref ?? origin.ref,
    subfolder: origin.subfolder,
    plugin: receipt.name,
  });
  session.diagnostics.push(...diagnostics);
  return found.map((candidate) => ({ ...candidate, project: receipt.project }));
}
