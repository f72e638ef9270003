import { findFrontmatter, setField } from '../../base/text/frontmatter.js';
import { formatJson, type JsonObject } from '../../base/text/json.js';
import { describeMend, mendFrontmatter, withoutInnerFences } from '../../base/text/mend-frontmatter.js';
import { parseJson, parseLooseJson } from '../../base/text/parse-json.js';
import { Fit, object } from '../../base/text/shape.js';
import { quote, sample, sentenceList } from '../../base/text/words.js';
import { type PluginFile, textFile, textOf } from '../../base/tree/file.js';
import type { Draft } from '../../model/contract/draft.js';
import { type Change, degraded, dropped, translated } from '../../model/ledger.js';
import type { Part } from '../../model/plugin.js';
import type { Agent, NeutralPart } from '../../model/vocabulary.js';
import { parseToml, TEXT_KEYS } from '../../read/parts/document.js';
import { ignoredRestrictions } from '../../read/parts/read-documents.js';
import { adapterOf, formatsOf } from './account.js';
import { fitted, warnOfRefusals } from './own-fields.js';
import { cannotChangeFiles } from './restrict.js';

interface Mended {
  text: string;
  changes: Change[];
}

/** Mends a file in a client's own dialect where that client would refuse or misread it, and tells what changes. */
export function mendOwnFile(draft: Draft, source: Part, placedAt: string, [part]: readonly NeutralPart[]): Change[] {
  const file = draft.files.get(placedAt) as PluginFile;
  const written = source.kind === 'hook' ? undefined : textOf(file);
  const isSkipped = part && draft.traits.parts?.formats?.limit?.(part)?.outcome === 'dropped';
  if (written === undefined || isSkipped) return [];
  const { text, changes } =
    part && part.kind !== 'hook' ? mendDocument(draft, part, written) : mendSettings(draft, source, written);
  if (text !== written) {
    draft.files.set(placedAt, textFile(text, file.executable));
    draft.patched = true;
  }
  return changes;
}

function mendDocument(draft: Draft, part: Exclude<NeutralPart, { kind: 'hook' }>, written: string): Mended {
  const { frontmatter, rule } = formatsOf(draft, part.dialect) ?? {};
  const hasNoFrontmatter = part.file.endsWith('.toml') || (part.kind === 'rule' && !rule?.read);
  if (hasNoFrontmatter) return { text: written, changes: [] };

  const mended = mendFrontmatter(written, [...TEXT_KEYS, ...(draft.traits.skills.stringFields ?? [])]);
  if ('cause' in mended) return { text: written, changes: [] };
  const changes: Change[] = [];
  const fitting = fitFrontmatter(draft, part.file, part.document.fields, mended.text, changes);
  const text = part.kind === 'agent' ? holdRestriction(draft, part, fitting, changes) : fitting;

  const { start, end } = findFrontmatter(written) ?? {};
  if (text === mended.text && frontmatter?.forgives?.(mended.mends, written.slice(start, end)))
    return { text: written, changes };
  return { text, changes: [...mended.mends.map((mend) => translated(describeMend(mend))), ...changes] };
}

/** For what a client asks of any frontmatter, a skill's too. */
export function fitFrontmatter(
  draft: Draft,
  file: string,
  fields: JsonObject,
  text: string,
  changes: Change[],
): string {
  const { label, traits } = draft;
  const { shapes = {}, endsAtAnyFence } = traits.parts?.formats?.frontmatter ?? {};
  const fit = new Fit();
  object(shapes)(fields, fit);
  if (fit.faults.length > 0) {
    changes.push(...warnOfRefusals(draft, file, [degraded(`In ${label}, ${sample(fit.faults)}.`, { file })]));
  }
  const unfenced = endsAtAnyFence ? withoutInnerFences(text) : text;
  if (unfenced !== text) changes.push(translated(`A "---" in its frontmatter is escaped, since ${label} stops there.`));
  return unfenced;
}

function holdRestriction(draft: Draft, agent: Agent, text: string, changes: Change[]): string {
  const { label, traits } = draft;
  const format = traits.parts?.formats?.agent;
  const ignored = ignoredRestrictions(agent).map(quote);
  if (ignored.length > 0) changes.push(degraded(`${label} does not read its ${sentenceList(ignored)}.`));
  if (agent.tools && format?.restrictionCaveat) changes.push(degraded(format.restrictionCaveat));

  const marks = agent.readOnly || cannotChangeFiles(agent.tools) ? Object.entries(format?.readOnly?.[0] ?? {}) : [];
  const missing = marks.filter(([key]) => agent.document.fields[key] === undefined);
  if (missing.length === 0) return text;
  changes.push(translated(`It is marked read-only in the way that ${label} reads.`));
  return missing.reduce((marked, [key, value]) => setField(marked, key, String(value)), text);
}

/** A file of monitors, policies and the like. */
function mendSettings(draft: Draft, source: Part, text: string): Mended {
  const { file } = source;
  const refuse = (cause: string) => ({ text, changes: warnOfRefusals(draft, file, [dropped(`It ${cause}.`)]) });
  if (file.endsWith('.toml')) {
    const parsed = parseToml(text);
    return 'cause' in parsed ? refuse(parsed.cause) : { text, changes: [] };
  }
  if (!file.endsWith('.json')) return { text, changes: [] };

  const parsed = parseLooseJson(text);
  if ('fault' in parsed) return refuse(`is not valid JSON: ${parsed.fault.cause}`);
  const shape = adapterOf(draft, source.dialect).dialect?.shapes?.file?.(source) ?? object({});
  const { value = {}, changes } = fitted(draft, shape, parsed.value);
  if ('fault' in parseJson(text)) changes.push(translated('It is written without comments and trailing commas.'));
  return { text: changes.length > 0 ? formatJson(value) : text, changes: warnOfRefusals(draft, file, changes) };
}
