import packageJson from '../../package.json' with { type: 'json' };
import type { CommandName, CommandSpec } from './command.js';
import { helpOf } from './flag.js';
import { GLOBAL_FLAGS } from './specs.js';

export const JOBS: Record<string, CommandName[]> = {
  'Write a plugin': ['init', 'convert', 'check', 'test'],
  'Publish it': ['build', 'pack', 'verify'],
  'Review a plugin': ['inspect', 'diff'],
  'Use plugins': ['install', 'sync', 'update', 'rollback', 'uninstall', 'list', 'doctor', 'secret'],
  'See the clients': ['targets', 'clients'],
};

/** What `plugport --help` prints: the commands by job, each by its simplest example. */
export function overview(specs: Record<string, CommandSpec>): string {
  const row = (left: string, right: string) => `  ${left.padEnd(12)}${right}`;
  const jobs = Object.entries(JOBS).map(([job, names]) => {
    const rows = names.flatMap((name) => {
      const { summary, examples } = specs[name] as CommandSpec;
      return [row(name, summary), row('', `$ ${examples[0]}`)];
    });
    return [`${job}:`, ...rows].join('\n');
  });
  const flags = Object.entries({
    ...helpOf(GLOBAL_FLAGS),
    '--help': "Show a command's flags",
    '--version': 'Print the version',
  });
  return [
    packageJson.description,
    ...jobs,
    ['Every command takes:', ...flags.map(([flag, help]) => row(flag, help))].join('\n'),
  ].join('\n\n');
}
