import { parseArgs } from 'node:util';
import { cac } from 'cac';
import packageJson from '../../package.json' with { type: 'json' };
import { own } from '../base/text/json.js';
import { didYouMean, quote } from '../base/text/words.js';
import type { Adapter } from '../model/contract/adapter.js';
import { PlugportError } from '../model/diagnostics/error.js';
import type { CommandName, CommandSpec } from './command.js';
import { flagName, type GivenFlags, helpOf, valuesOf } from './flag.js';
import { overview } from './help.js';
import { GLOBAL_FLAGS, specsFor } from './specs.js';

/** What other tools call our commands. */
const NAMES_ELSEWHERE = {
  add: 'install',
  create: 'init',
  lint: 'check',
  ls: 'list',
  migrate: 'convert',
  new: 'init',
  package: 'pack',
  remove: 'uninstall',
  upgrade: 'update',
  validate: 'check',
};

/** The command to run, or `undefined` when help or the version was asked for and has been printed. */
export function parseCommandLine(adapters: readonly Adapter[], argv: readonly string[]) {
  const specs: Record<string, CommandSpec> = specsFor(adapters);
  // The usual run has no need to describe every command to cac.
  const isUsual = own(specs, argv[0] ?? '') && !argv.some((word) => /^-(?:\w|-help|-version)/.test(word));
  const name = isUsual ? argv[0] : commandOrHelp(specs, argv);
  return name && { name: name as CommandName, options: readOptions(name, specs[name] as CommandSpec, argv) };
}

function commandOrHelp(specs: Record<string, CommandSpec>, argv: readonly string[]): string | undefined {
  const cli = cac('plugport');
  for (const [flag, help] of Object.entries(helpOf(GLOBAL_FLAGS))) cli.option(flag, help);
  for (const { usage, summary, flags, examples } of Object.values(specs)) {
    const command = cli.command(usage, summary);
    for (const [flag, help] of Object.entries(helpOf(flags))) command.option(flag, help);
    for (const example of examples) command.example(`  $ ${example}`);
  }
  cli.option('-v, --version', 'Print the version');
  cli.help((sections) => {
    if (!cli.matchedCommand) return [{ body: overview(specs) }];
    return [
      { body: cli.matchedCommand.description },
      ...sections
        .slice(1)
        .filter(({ title }) => !title?.startsWith('For more info'))
        // cac takes a flag that starts with --no- for the opposite of one that is on.
        .map((section) => ({ ...section, body: section.body.replaceAll(' (default: true)', '') })),
    ];
  });
  const words = argv[0] === 'help' || argv.length === 0 ? [...argv.slice(1), '--help'] : argv;
  // Before cac, which answers `--help` for any word with the list of commands.
  if (words[0] && !words[0].startsWith('-')) assertCommand(words[0], Object.keys(specs));
  const { options, args } = cli.parse(['node', 'plugport', ...words], { run: false });
  if (options.help) return undefined;
  if (options.version) return void console.log(packageJson.version);
  if (cli.matchedCommandName) return cli.matchedCommandName;
  if (args[0] !== undefined) assertCommand(String(args[0]), Object.keys(specs));
  throw new PlugportError('usage', 'Name a command.');
}

function assertCommand(word: string, names: readonly string[]): void {
  if (names.includes(word)) return;
  const hint = didYouMean(own(NAMES_ELSEWHERE, word) ?? word, names);
  throw new PlugportError('usage', `There is no command named ${quote(word)}.`, { hint });
}

// cac would turn the folder `1.0` into the number 1, so Node's parser reads the values.
function readOptions(command: string, spec: CommandSpec, argv: readonly string[]): Record<string, unknown> {
  const flags: CommandSpec['flags'] = { ...spec.flags, ...GLOBAL_FLAGS };
  const kindOf = (syntax: string) => ({ type: syntax.includes('<') ? 'string' : 'boolean', multiple: true }) as const;
  const options = Object.fromEntries(Object.keys(helpOf(flags)).map((syntax) => [flagName(syntax), kindOf(syntax)]));
  const known = Object.keys(options).map((name) => `--${name}`);
  const parsed = parseArgs({ args: [...argv], options, allowPositionals: true, strict: false, tokens: true });
  const wrong = (message: string, hint?: string) =>
    new PlugportError('usage', message, { hint: hint ?? `Run \`plugport ${command} --help\`.` });

  for (const token of parsed.tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    const type = own(options, name)?.type;
    if (!type) throw wrong(`${command} has no flag ${rawName}.`, didYouMean(`--${name}`, known));
    if (type === 'boolean' && value !== undefined) throw wrong(`${rawName} takes no value.`);
    if (type === 'string' && (value === undefined || (!inlineValue && value.startsWith('--'))))
      throw wrong(`${rawName} needs a value.`);
  }
  const positionals = parsed.positionals.slice(1);
  const expected = spec.usage.split(' ').slice(1);
  const missing = expected[positionals.length];
  if (missing?.startsWith('<')) throw wrong(`${command} needs ${missing}.`);
  if (positionals.length > expected.length && !spec.usage.includes('...')) {
    throw wrong(`${quote(positionals[expected.length] as string)} is one argument too many.`);
  }
  const named = expected.map((word, index) => [
    word.replace(/\W/g, ''),
    word.includes('...') ? positionals.slice(index) : positionals[index],
  ]);
  return { ...Object.fromEntries(named), ...valuesOf(flags, parsed.values as GivenFlags) };
}
