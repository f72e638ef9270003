import { unlessEmpty } from '../../src/adapter/data.js';
import { CONFORMING, degraded, type Layout, metadata, serverMap, stdioShape } from '../../src/adapter/index.js';
import { ALL_METADATA, CUT_SHORT } from '../../src/adapter/layouts.js';
import { MARKS } from '../claude-code/skills.js';
import { formats, RULES_FILE } from './formats.js';

export const MANIFESTS = ['kimi.plugin.json', '.kimi-plugin/plugin.json'] as const;

const FOLDER = '${KIMI_SKILL_DIR}';
/** Kimi Code takes `$20` for an argument in every skill, and deletes it when there is none. */
const ARGUMENT = /(?<=\$)(?=\d+(?!\w)|ARGUMENTS)/;

export const layout: Layout = {
  id: 'kimi',
  portable: false,
  traits: {
    transports: CONFORMING.transports,
    setsVariables: false,
    cwd: 'relative',
    toolNames: { prefix: (plugin, server) => `mcp__plugin-${plugin}_${server}__`, longest: 64, beyond: CUT_SHORT },
    disabledFields: { enabled: false },
    inputs: { environment: 'inherited', headerVariables: 'bearer' },
    skills: {
      userOnly: MARKS.userOnly,
      userOnlyAliases: ['disableModelInvocation', 'disable_model_invocation'],
      skipsFor: (key, value) => key === 'type' && !['prompt', 'inline', 'flow'].includes(String(value)),
      nested: 'outside-skills',
      otherKeys: ['when_to_use', 'whenToUse'],
      root: `${FOLDER}/../..`,
      placeholders: { folder: FOLDER, session: '${KIMI_SESSION_ID}' },
      syntax: { arguments: '$ARGUMENTS', positions: { pattern: /\$(\d+)(?!\w)/, first: 0 }, breaks: ARGUMENT },
      alwaysBreaks: ARGUMENT,
    },
    parts: { dialects: ['kimi-code'], kinds: ['command', 'agent', 'hook', 'rule'], formats },
    keepsSymlinks: false,
    illegalInName: /[^a-z\d_-]/g,
    actsOn: /^(?:kimi\.plugin\.json|\.kimi-plugin\/plugin\.json|agents\/.*\.md|skills\/[^/]+\.md)$/,
  },
  write(draft) {
    const { fields, parts, files } = draft;
    const commands = parts.flatMap(({ kind, placedAt }) => (kind === 'command' && placedAt ? [`./${placedAt}`] : []));
    if (files.has(RULES_FILE) && fields.systemPromptPath)
      draft.record('field', 'systemPromptPath', [degraded('Kimi Code takes one file, so it gets no translated rule.')]);
    draft.putJson(MANIFESTS[0], {
      ...metadata(draft, { ...ALL_METADATA, repository: undefined }),
      // Without this, a SKILL.md at the root would be a skill.
      skills: draft.skills.length > 0 ? './skills/' : [],
      commands: unlessEmpty(commands),
      systemPromptPath: files.has(RULES_FILE) ? `./${RULES_FILE}` : undefined,
      ...fields,
      mcpServers: serverMap(draft.servers, {
        stdio: (server) => stdioShape({ ...server, cwd: undefined }),
        remote: ({ transport, url, headers, bearerVariable }) => ({
          transport: transport === 'sse' ? 'sse' : 'http',
          url,
          headers: unlessEmpty(headers),
          bearerTokenEnvVar: bearerVariable,
        }),
      }),
    });
  },
};
