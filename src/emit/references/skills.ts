import { LIMITS } from '../../base/limits.js';
import { findFrontmatter, parseFrontmatter, setField, writtenField } from '../../base/text/frontmatter.js';
import { textFile, tooLargeFault } from '../../base/tree/file.js';
import type { Draft } from '../../model/contract/draft.js';
import { type Change, noted } from '../../model/ledger.js';
import type { Skill } from '../../model/plugin.js';
import { ROOT_PLACEHOLDER } from '../../model/standard.js';
import { attachmentsOf } from '../../read/references/attachments.js';
import { lengthOf, MAX_DESCRIPTION } from '../../read/standard/skill-rules.js';
import type { Remedy } from './resolve.js';
import { Respeller, respells } from './respell.js';

/** Gives a skill, and the Markdown files beside it, the client's names for tools, parts and programs. */
export function withClientNames(draft: Draft, skill: Skill, changes: Change[]): Skill {
  if (!respells(draft)) return skill;
  const respeller = new Respeller(draft);
  const subject = skill.description;
  const bodyStart = findFrontmatter(skill.text)?.bodyStart ?? 0;

  const fromSkill = (path: string): Remedy => ({
    spelling: `../../${path}`,
    loss: `a program that the model must find by its path from the skill's folder in ${draft.label}`,
  });
  const fromRoot = (path: string): Remedy => ({ spelling: `"${ROOT_PLACEHOLDER}/${path}"` });
  const program = draft.traits.skills.root ? fromRoot : fromSkill;
  const body = respeller.document({ text: skill.text.slice(bodyStart), subject, program });
  const text = withGrantedTools(respeller, withDescription(respeller, skill, skill.text.slice(0, bodyStart))) + body;

  for (const { path, is, text: written } of attachmentsOf(draft.plugin, skill)) {
    if (written === undefined) {
      changes.push(noted(`${path} ${tooLargeFault(LIMITS.definitionBytes)}, so the names in it stay as written.`));
      continue;
    }
    // No client fills in a placeholder in these.
    const respelled =
      is === 'script'
        ? respeller.line({ text: written, is })
        : respeller.document({ text: written, is, subject, program: fromSkill });
    if (respelled !== written) replaceFile(draft, path, respelled);
  }

  changes.push(...respeller.changes({ file: skill.file }));
  if (text === skill.text) return skill;
  replaceFile(draft, skill.file, text);
  const parsed = parseFrontmatter(text);
  const frontmatter = 'fields' in parsed ? parsed.fields : skill.frontmatter;
  return { ...skill, text, frontmatter, description: String(frontmatter.description) };
}

function replaceFile(draft: Draft, path: string, text: string): void {
  const file = draft.files.get(path);
  if (!file) return;
  draft.files.set(path, textFile(text, file.executable));
  draft.patched = true;
}

function withDescription(respeller: Respeller, { description }: Skill, head: string): string {
  const respelled = respeller.line({
    text: description,
    subject: description,
    only: ({ is }) => is === 'part' || is === 'mcp-tool',
  });
  // Clients skip a skill whose description is too long.
  return respelled === description || lengthOf(respelled) > MAX_DESCRIPTION
    ? head
    : setField(head, 'description', respelled);
}

function withGrantedTools(respeller: Respeller, head: string): string {
  const field = head.includes('mcp_') ? writtenField(head, 'allowed-tools') : undefined;
  if (!field) return head;
  return head.slice(0, field.start) + respeller.grants(head.slice(field.start, field.end)) + head.slice(field.end);
}
