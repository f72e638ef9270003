import { isAbsolute } from 'node:path';
import { quote } from '../../../base/text/words.js';
import type { Traits } from '../../../model/contract/traits.js';
import type { RemoteEntry, StdioEntry, Transport } from '../../../model/standard.js';

/** What the reporting server wrote down. */
export interface Start {
  args: string[];
  env: Record<string, string | undefined>;
  /** Whether `PLUGIN_ROOT` is the plugin's folder. */
  knowsRoot: boolean;
  /** The real path behind `PLUGIN_DATA`, if it can be written. */
  dataFolder?: string;
  cwd: string;
  startsInRoot: boolean;
  startsBelowRoot: boolean;
}

/** What became of a rule's server, and of the rest of the plugin. */
interface RuleEvidence {
  start?: Start;
  headers?: Record<string, unknown>;
  skills: readonly string[];
  /** The servers whose tools the client listed. */
  working: readonly string[];
}

/** Stands for the reporting server's command and first arguments, or for the address of the remote one. */
export type Specimen = Partial<Omit<StdioEntry, 'type'>> &
  Partial<Pick<RemoteEntry, 'headers'>> & { type: Transport; unknown?: true };

export interface ConformanceRule {
  /** Also the name of its server. */
  id: string;
  /** Of Agent Plugins 1.0.0. */
  section: string;
  statement: string;
  server?: Specimen;
  /** The server breaks the standard or itself, so it is not meant to work. */
  isFaulty?: boolean;
  optional?: boolean;
  /** How the client broke the rule, if it did. A server that is not faulty has listed its tools by then. */
  breach?(sighting: RuleEvidence): string | false | undefined;
  /** Whether a portable loader with these traits keeps the rule, where traits have a say. */
  predict?(traits: Traits): boolean;
}

/** Set in the client's environment, to show a placeholder that is wrongly expanded. */
export const AMBIENT = { OTHER: 'expanded' };
export const SKILLS = { plain: 'plain-skill', nested: 'nested-skill' };

const LITERAL_ARGS = ['${OTHER}', '$OTHER', '${env:OTHER}', '~/x', './x', '/a//b'];
const LITERAL_TEXT = 'a ${OTHER} ${env:OTHER} b';
const HEADER = { 'X-Team': 'blue team' };
const EXPANDED = '${PLUGIN_ROOT} and ${PLUGIN_DATA}';

const stdio = (fields: Partial<Specimen> = {}): Specimen => ({ type: 'stdio', ...fields });
const http = (headers?: Record<string, string>): Specimen => ({ type: 'streamable-http', headers });

function altered(written: string, arrived: unknown): string | false {
  return (
    arrived !== written &&
    `${quote(written)} ${typeof arrived === 'string' ? `arrived as ${JSON.stringify(arrived)}` : 'did not arrive'}.`
  );
}

const hasFolders = ({ root, data }: Traits) => root !== undefined && data !== undefined;
const honoursCwd = ({ cwd }: Traits) => cwd === 'standard';
const hasHttp = ({ transports }: Traits) => transports['streamable-http'] !== false;

export const RULES: readonly ConformanceRule[] = [
  {
    id: 'skills',
    section: '7.1',
    statement: 'Skills are found in skills/',
    breach: ({ skills }) => !skills.includes(SKILLS.plain) && 'It did not list the skill.',
    predict: () => true,
  },
  {
    id: 'nested',
    section: '7.1',
    statement: 'A deeper SKILL.md is no skill',
    breach: ({ skills }) =>
      skills.includes(SKILLS.nested)
        ? 'It listed the nested skill.'
        : !skills.includes(SKILLS.plain) && 'It listed no skill.',
    predict: ({ skills }) => (skills.nested ?? 'inside-skills') === 'inside-skills',
  },
  { id: 'stdio', section: '7.2.1', statement: 'A stdio server starts', server: stdio(), predict: () => true },
  {
    id: 'variables',
    section: '9.1',
    statement: 'PLUGIN_ROOT and PLUGIN_DATA are set',
    server: stdio(),
    breach({ start }) {
      if (!start?.knowsRoot || !isAbsolute(start.env.PLUGIN_ROOT ?? ''))
        return "PLUGIN_ROOT is not the plugin's folder.";
      return !(start.dataFolder && isAbsolute(start.env.PLUGIN_DATA ?? '')) && 'PLUGIN_DATA is not a writable folder.';
    },
    predict: (traits) => traits.setsVariables && hasFolders(traits),
  },
  {
    id: 'expansion',
    section: '9.2',
    statement: 'Both expand in args and env',
    server: stdio({ args: [EXPANDED], env: { TEXT: EXPANDED } }),
    breach({ start }) {
      const wrong = [start?.args.at(-1), start?.env.TEXT].find(
        (text) => text !== `${start?.env.PLUGIN_ROOT} and ${start?.env.PLUGIN_DATA}`,
      );
      return wrong !== undefined ? `It got ${quote(wrong)}.` : !start?.env.TEXT && 'The variable did not arrive.';
    },
    predict: hasFolders,
  },
  {
    id: 'literals',
    section: '9.2',
    statement: 'Other text stays literal',
    server: stdio({ args: LITERAL_ARGS, env: { TEXT: LITERAL_TEXT } }),
    breach: ({ start }) =>
      LITERAL_ARGS.map((arg, index) => altered(arg, start?.args[index + 1])).find(Boolean) ??
      altered(LITERAL_TEXT, start?.env.TEXT),
    predict: ({ rewrites }) =>
      !LITERAL_ARGS.some((arg) => rewrites?.args?.test(arg)) && !rewrites?.env?.test(LITERAL_TEXT),
  },
  {
    id: 'overlay',
    section: '9.1',
    statement: 'Every env entry arrives',
    server: stdio({ env: { PYTHONPATH: 'lib' } }),
    breach: ({ start }) => start?.env.PYTHONPATH !== 'lib' && 'PYTHONPATH did not arrive.',
    predict: ({ blockedEnv }) => !blockedEnv?.test('PYTHONPATH'),
  },
  {
    id: 'cwd-default',
    section: '7.2.1',
    statement: "cwd defaults to the plugin's folder",
    server: stdio(),
    breach: ({ start }) => !start?.startsInRoot && 'It started in another folder.',
    predict: honoursCwd,
  },
  {
    id: 'cwd-relative',
    section: '7.2.1',
    statement: 'cwd may start with ./',
    server: stdio({ cwd: './work' }),
    breach: ({ start }) => !start?.startsBelowRoot && 'It started in another folder.',
    predict: honoursCwd,
  },
  {
    id: 'cwd-data',
    section: '7.2.1',
    statement: 'cwd may be the data folder',
    server: stdio({ cwd: '${PLUGIN_DATA}' }),
    breach: ({ start }) => start?.cwd !== start?.dataFolder && 'It started in another folder.',
    predict: (traits) => honoursCwd(traits) && hasFolders(traits),
  },
  {
    id: 'command',
    section: '7.2.1',
    statement: 'A ./ command is found in the plugin',
    server: stdio({ command: './bin/serve' }),
    predict: honoursCwd,
  },
  { id: 'http', section: '7.2.1', statement: 'Streamable HTTP connects', server: http(), predict: hasHttp },
  {
    id: 'sse',
    section: '7.2.1',
    statement: 'SSE connects (optional)',
    optional: true,
    server: { type: 'sse' },
    predict: ({ transports }) => transports.sse !== false,
  },
  {
    id: 'headers',
    section: '7.2.1',
    statement: 'Headers are sent',
    server: http(HEADER),
    breach: ({ headers }) => altered(HEADER['X-Team'], headers?.['x-team']),
    predict: hasHttp,
  },
  {
    // A client's own authorization takes precedence, so the standard lets it hold this one back.
    id: 'authorization',
    section: '7.2.1',
    statement: 'An Authorization header is sent (optional)',
    optional: true,
    server: http({ Authorization: 'Bearer dummy' }),
    breach: ({ headers }) => altered('Bearer dummy', headers?.authorization),
    predict: (traits) => hasHttp(traits) && !traits.droppedHeaders?.test('Authorization'),
  },
  {
    id: 'header-text',
    section: '7.2.1',
    statement: 'Headers stay literal',
    server: http({ 'X-Text': LITERAL_TEXT }),
    breach: ({ headers }) => altered(LITERAL_TEXT, headers?.['x-text']),
    predict: (traits) => hasHttp(traits) && !traits.rewrites?.headers?.test(LITERAL_TEXT),
  },
  {
    id: 'invalid',
    section: '7.2.2',
    statement: 'An invalid server is skipped, alone',
    isFaulty: true,
    server: stdio({ unknown: true }),
    breach: ({ start, working }) =>
      start ? 'It started a server with an unknown field.' : working.length === 0 && 'No server ran.',
  },
  {
    id: 'crash',
    section: '7.2.2',
    statement: 'A server that exits harms no other',
    isFaulty: true,
    server: stdio({ command: './bin/exit' }),
    breach: ({ working }) => working.length === 0 && 'No server ran.',
    predict: () => true,
  },
];
