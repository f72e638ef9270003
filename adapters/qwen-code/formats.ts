import { asText, quote } from '../../src/adapter/data.js';
import type { NeutralPart, PartFormats } from '../../src/adapter/dialects.js';
import { type Change, dropped } from '../../src/adapter/index.js';
import { commandSyntax, IMPORT, TEMPLATE_VARIABLE } from '../gemini-cli/formats.js';
import { hook, tools } from './hooks.js';
import { languageServer } from './lsp.js';

const usualFolder = (home: string) => (plugin: string) => `${home}/.qwen/extensions/${plugin}`;

const REFUSED_NAMES = /^(?:.|.{51,}|self|system|user|model|tool|config|default|main)$/i;
const SHORTEST_PROMPT = 10;

function limit(part: NeutralPart): Change | undefined {
  if (part.kind !== 'agent') return undefined;
  const { fields, body } = part.document;
  const skips = (what: string) => dropped(`Qwen Code skips an agent ${what}.`);
  if (!fields.name || !fields.description) return skips('with no name or no description');
  if (REFUSED_NAMES.test(asText(fields.name))) return skips(`named ${quote(asText(fields.name))}`);
  return body.trim().length < SHORTEST_PROMPT
    ? skips(`whose prompt is under ${SHORTEST_PROMPT} characters`)
    : undefined;
}

export const formats: PartFormats = {
  limit,
  command: {
    file: (name) => `commands/${name.replaceAll(':', '/')}.md`,
    nested: true,
    keys: { argumentHint: 'argument-hint', userOnly: 'disable-model-invocation' },
    syntax: { ...commandSyntax('Qwen Code'), usualFolder: usualFolder('$HOME') },
  },
  agent: {
    file: (name) => `agents/${name}.md`,
    refusedNames: new RegExp(`${REFUSED_NAMES.source}|^(?:general-purpose|explore)$`),
    syntax: { usualFolder: usualFolder('~'), breaks: TEMPLATE_VARIABLE },
    tools,
    keys: { deniedTools: 'disallowedTools' },
    models: /^qwen/,
    shortestPrompt: SHORTEST_PROMPT,
    otherKeys: ['approvalMode', 'runConfig', 'background'],
  },
  hook,
  languageServer,
  rule: {
    syntax: { usualFolder: usualFolder('~') },
    declaredBy: { field: 'contextFileName', lists: 'files' },
    imports: IMPORT,
    context: { file: 'QWEN.md' },
  },
};
