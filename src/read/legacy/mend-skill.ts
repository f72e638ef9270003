import {
  type FrontmatterBlock,
  findFrontmatter,
  lineBreakOf,
  parseFrontmatter,
  setField,
} from '../../base/text/frontmatter.js';
import { asString, asText, type Json } from '../../base/text/json.js';
import { describeMend, mendFrontmatter } from '../../base/text/mend-frontmatter.js';
import { quote } from '../../base/text/words.js';
import { type Change, degraded, dropped, translated } from '../../model/ledger.js';
import { descriptionFault, isLegalSkillName, lengthOf, MAX_DESCRIPTION, nameFault } from '../standard/skill-rules.js';

/** A manifest's frontmatter as its author meant it, where that is clear. */
export function withQuotedValues(text: string): string {
  const mended = mendFrontmatter(text, ['name', 'displayName', 'version', 'description']);
  // Of a repeated key's values, one would be lost.
  return 'text' in mended && !mended.mends.some(({ flaw }) => flaw === 'repeat') ? mended.text : text;
}

/** Mends what would make a conforming client skip the skill, and says what it did in `changes`. */
export function mendSkill(written: string, name: string, changes: Change[]): string {
  const mended = mendFrontmatter(written, ['description']);
  if ('cause' in mended) {
    changes.push(dropped(`Its frontmatter is not valid YAML (${mended.cause}), so clients skip it.`));
    return written;
  }
  changes.push(...mended.mends.map((mend) => translated(describeMend(mend))));
  const parsed = parseFrontmatter(mended.text);
  const fields = 'fields' in parsed ? parsed.fields : {};
  let text = 'fields' in parsed ? mended.text : '---\n---\n\n'.replaceAll('\n', lineBreakOf(written)) + written;

  if (nameFault(fields.name, name)) {
    const was = fields.name === undefined ? 'It had no name' : `Its name was ${quote(asText(fields.name))}`;
    const renamed = `${was}; it is now ${quote(name)}, as its folder.`;
    const wasCallable = typeof fields.name === 'string' && isLegalSkillName(fields.name);
    changes.push(
      wasCallable ? degraded(`${renamed} A client that also took the old name no longer does.`) : translated(renamed),
    );
    text = setField(text, 'name', name);
  }
  return descriptionFault(fields.description) ? mendDescription(text, name, fields.description, changes) : text;
}

function mendDescription(text: string, name: string, value: Json | undefined, changes: Change[]): string {
  const { bodyStart } = findFrontmatter(text) as FrontmatterBlock;
  const typed = asString(value)?.trim();
  if (!typed) {
    changes.push(translated('It had no description, so its first paragraph serves as one.'));
    return setField(text, 'description', shortened(firstParagraph(text.slice(bodyStart)) ?? name));
  }
  changes.push(
    degraded(
      `Its description is cut to ${MAX_DESCRIPTION.toLocaleString('en')} characters; the full text now opens the body.`,
    ),
  );
  const opening = `\n${typed}\n`.replaceAll('\n', lineBreakOf(text));
  const gap = /^\r?\n/.test(text.slice(bodyStart)) ? '' : lineBreakOf(text);
  return setField(text.slice(0, bodyStart) + opening + gap + text.slice(bodyStart), 'description', shortened(typed));
}

function firstParagraph(body: string): string | undefined {
  const paragraphs = body
    .replace(/^#.*/gm, '$&\n')
    .split(/\n\s*\n/)
    .map((text) => text.replace(/\s+/g, ' ').trim());
  return (
    paragraphs.find((text) => /^[^#`<|]/.test(text)) ?? (paragraphs.find(Boolean)?.replace(/^#+ */, '') || undefined)
  );
}

/** Cut at the end of a word. */
function shortened(description: string): string {
  if (lengthOf(description) <= MAX_DESCRIPTION) return description;
  const head = [...description].slice(0, MAX_DESCRIPTION - 1).join('');
  return `${head.replace(/\s+\S{0,40}$/, '')}…`;
}
