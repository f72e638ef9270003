import { groupBy, unique } from '../../base/lists.js';
import { MEMORY_GB, MOST_PROCESSES } from '../../base/process/bubblewrap.js';
import { sample, sentenceList } from '../../base/text/words.js';
import type { ConfinementReport } from '../../install/confinement.js';
import { color, homely } from './terminal.js';

const LIMITS = {
  bubblewrap: `${MEMORY_GB} GB for each process, and ${MOST_PROCESSES} processes`,
  srt: 'none on memory or processes',
};

/** What is enforced and what is not, once for all the clients in which it is the same. */
export function renderConfinement(
  targets: Readonly<Record<string, { confinement?: ConfinementReport }>>,
  indent = '',
): string {
  const confined = Object.entries(targets).flatMap(([id, { confinement }]) =>
    confinement ? [{ id, ...confinement }] : [],
  );
  const groups = groupBy(confined, ({ grant }) => JSON.stringify(grant)).values();
  const lines = [...groups].flatMap((group) => {
    const { read, write, hosts, secrets, tools, denied } = group[0].grant;
    const engine = group.find((each) => each.engine)?.engine;
    const [covers, outside] = [
      unique(group.flatMap((each) => each.covers)),
      unique(group.flatMap((each) => each.outside)),
    ];
    const except = (rules?: string[]) => (rules ? `, but not ${sentenceList(rules, 'or')}` : '');
    const rows = [
      ['runs', sample(covers, 6)],
      ['reads', sentenceList(['its own files', "the system's programs", ...read])],
      ['writes', sentenceList(['its data folder', ...write])],
      ['hosts', hosts.length > 0 ? sentenceList(hosts) + except(denied?.hosts) : 'none'],
      ['variables', (secrets ? sentenceList(secrets) || 'none' : 'its inputs') + except(denied?.secrets)],
      ['tools', tools ? sentenceList(tools) || 'none' : 'all'],
      ['limits', engine && LIMITS[engine]],
    ];
    const where = sentenceList(group.map(({ id }) => id));
    return [
      color.bold(engine ? `Confined by ${engine} in ${where}` : `It starts no program to confine in ${where}`),
      ...[...(engine ? rows : []), ...outside.map((text, index) => [index === 0 ? 'not held' : '', text])].map(
        ([label = '', text = '']) => `  ${color.dim(label.padEnd(10))} ${homely(text)}`,
      ),
    ];
  });
  return lines.map((line) => indent + line).join('\n');
}
