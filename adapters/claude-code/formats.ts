import type { Inclusion, PartFormats, Positions } from '../../src/adapter/dialects.js';
import { hook, ROOT } from './hooks.js';
import { languageServer } from './lsp.js';
import { FRONTMATTER } from './shapes.js';
import { tools } from './tools.js';

/** The client leaves a position alone when there is no such argument, so `$20`, `$1.50` and awk's `$1` are text. */
export const POSITIONS: Positions = {
  pattern: /\$ARGUMENTS\[(\d+)\]|\$(\d)(?!\w|[.,]\d)(?<!\bawk [^'\n]{0,40}'[^'\n]{0,200})/,
  first: 0,
};

/** Only a path with a familiar ending counts, since `@` also starts package names and decorators. */
export const FILE_MENTION: Inclusion = {
  pattern: /(?<!\S)@([\w./-]+\.(?:md|txt|json|ya?ml|toml|[jt]sx?|py))(?![\w/(-])/,
  write: (path) => `@${path}`,
};

export const formats = {
  command: {
    file: (name) => `commands/${name.replaceAll(':', '/')}.md`,
    nested: true,
    sharesSkillNames: true,
    declaredBy: { field: 'commands', lists: 'files' },
    keys: {
      argumentHint: 'argument-hint',
      argumentNames: 'arguments',
      userOnly: 'disable-model-invocation',
      allowedTools: 'allowed-tools',
    },
    otherKeys: ['model', 'effort', 'context', 'agent', 'background', 'hooks', 'paths', 'shell', 'disallowed-tools'],
    tools,
    syntax: {
      arguments: '$ARGUMENTS',
      positions: POSITIONS,
      shell: {
        // A block also ends where the next one opens, so that the rest of the text is searched for an end only once.
        pattern: /(?<!\S)!`([^`]+)`|```!\s*\n(?![^\S\n]*(?:\n|```))([\s\S]*?\S[^\S\n]*)(?:\n\s*```|(?=```!\s*\n))/,
        write: (command) => (/[`\n]/.test(command) ? `\`\`\`!\n${command}\n\`\`\`` : `!\`${command}\``),
        note: "Claude Code runs its shell commands only where the user's permissions allow them.",
      },
      file: FILE_MENTION,
      root: ROOT,
      dollarEscape: '\\',
      breaks: /(?<=(?<!\S)!)(?=`)|(?<=```)(?=!)/,
    },
  },
  agent: {
    file: (name) => `agents/${name}.md`,
    declaredBy: { field: 'agents', lists: 'files' },
    syntax: { root: ROOT },
    tools,
    keys: { deniedTools: 'disallowedTools', maxTurns: 'maxTurns' },
    blankGrantsNone: true,
    otherKeys: ['effort', 'skills', 'memory', 'background', 'isolation'],
    models: /^(?:sonnet|opus|haiku|claude-[a-z]+-\d+(?:-\d+)*)$/,
  },
  hook,
  languageServer,
  // Longer output of a hook is saved to a file, and the model gets only its start.
  rule: { syntax: {}, context: { hookCharacters: 9000 } },
  frontmatter: {
    // Its second try quotes the values line by line, which ruins any that is not plain text on one line.
    forgives: (mends, frontmatter) =>
      mends.every(({ flaw }) => ['line', 'tabs', 'repeat'].includes(flaw)) &&
      frontmatter.split('\n').every((line) => /^(?:[a-zA-Z_-]+:(?!\s*[|>{])|\s*- |\s*$)(?!.*\s#\s)/.test(line)),
    endsAtAnyFence: true,
    shapes: FRONTMATTER,
  },
} satisfies PartFormats;
