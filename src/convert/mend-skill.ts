import type { Change } from '../model/ledger.js';
import { degraded, dropped, translated } from '../model/ledger.js';
import { descriptionFault, isLegalSkillName, lengthOf, MAX_DESCRIPTION, nameFault } from '../read/skill-rules.js';
import type { FrontmatterBlock } from '../text/frontmatter.js';
import {
  findFrontmatter,
  lengthFault,
  lineBreakOf,
  parseFrontmatter,
  setField,
  writtenField,
} from '../text/frontmatter.js';
import { asText, type Json } from '../text/json.js';
import { quote } from '../text/words.js';

/** Quotes each top-level value that YAML cannot read, such as one that holds `: `. Other lines stay as they are. */
export function withQuotedValues(text: string): string {
  const block = findFrontmatter(text);
  if (!block || lengthFault(block) || !('fault' in parseFrontmatter(text))) return text;
  const fields = text.slice(block.start, block.end).split(/^(?=[\w-]+:(?:\s|$))/m);
  const quoted = fields.map((field) => {
    const [, key, value = ''] = /^([\w-]+):(.*)$/s.exec(field) ?? [];
    if (!key || !('fault' in parseFrontmatter(`---\n${field}---\n`))) return field;
    const lines = value.split('\n').map((line) => line.trim());
    return `${key}: ${JSON.stringify(lines.filter(Boolean).join(' '))}${lineBreakOf(text)}`;
  });
  return text.slice(0, block.start) + quoted.join('') + text.slice(block.end);
}

/** Mends what would make a conforming client skip the skill, and says what it did in `changes`. */
export function mendSkill(written: string, name: string, changes: Change[]): string {
  const lineBreak = lineBreakOf(written);
  let text = findFrontmatter(written.trimStart())
    ? written.trimStart()
    : `---${lineBreak}---${lineBreak}${lineBreak}${written}`;
  const quoted = withQuotedValues(text);
  if (quoted !== text) changes.push(translated('A value that is not valid YAML is quoted.'));
  text = quoted;
  const parsed = parseFrontmatter(text);
  if ('fault' in parsed) {
    changes.push(dropped(`Its frontmatter is not valid YAML (${parsed.fault.cause}), so clients skip it.`));
    return written;
  }

  const { fields } = parsed;
  if (nameFault(fields.name, name)) {
    const was = fields.name === undefined ? 'It had no name' : `Its name was ${quote(asText(fields.name))}`;
    const mended = `${was}; it is now ${quote(name)}, as its folder.`;
    const wasCallable = typeof fields.name === 'string' && isLegalSkillName(fields.name);
    changes.push(
      wasCallable ? degraded(`${mended} A client that also took the old name no longer does.`) : translated(mended),
    );
    text = setField(text, 'name', name);
  }
  return descriptionFault(fields.description) ? mendDescription(text, name, fields.description, changes) : text;
}

function mendDescription(text: string, name: string, value: Json | undefined, changes: Change[]): string {
  const { bodyStart } = findFrontmatter(text) as FrontmatterBlock;
  const field = writtenField(text, 'description');
  const typed = typeof value === 'string' || value === null ? value?.trim() : field?.value && field.source(field.value);
  if (!typed) {
    changes.push(translated('It had no description, so its first paragraph serves as one.'));
    return setField(text, 'description', shortened(firstParagraph(text.slice(bodyStart)) ?? name));
  }
  if (lengthOf(typed) <= MAX_DESCRIPTION) {
    changes.push(translated('Its description is quoted, so that it is text.'));
    return setField(text, 'description', typed);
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
