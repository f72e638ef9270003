import { asObject, asString, asText, type Json } from '../../src/adapter/data.js';
import type { ProjectLayout } from '../../src/adapter/importing.js';

function readInput(declared: Json) {
  const { id, type, description, password, default: fallback, options } = asObject(declared);
  const choices = [options ?? []].flat().map((option) => asText(asObject(option).value ?? option));
  const sentences = [asString(description), choices.length > 0 && `(one of: ${choices.join(', ')})`];
  const input = {
    description: sentences.filter(Boolean).join(' ') || undefined,
    secret: password === true || undefined,
    required: fallback === undefined || undefined,
    default: asText(fallback) || undefined,
    ask: true,
  };
  const lost = type === 'command' ? 'VS Code got its value from a command, and now the user gives it.' : undefined;
  return [asText(id), { input, lost }];
}

/** Its prompts, agents and instructions are in `.github/`, which Copilot CLI's layout covers. */
export const project: ProjectLayout = {
  folders: [],
  configs: [{ path: '.vscode/mcp.json', holds: ['servers'] }],
  syntax: { files: [], declared: 'replaces', startsIn: 'project', knownFields: [] },
  prompts: {
    field: 'inputs',
    use: /\$\{input:([^{}]+)\}/,
    read: (declared) => Object.fromEntries([declared ?? []].flat().map(readInput)),
  },
};
