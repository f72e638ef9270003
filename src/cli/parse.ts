import { parseArgs } from 'node:util';
import { cac } from 'cac';
import packageJson from '../../package.json' with { type: 'json' };
import { own } from '../base/text/json.js';
import { didYouMean, quote } from '../base/text/words.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { Arguments, type CommandSpec } from './command.js';
import { COMMANDS } from './commands.js';

const GLOBAL_FLAGS = {
  '--json': 'Print one JSON document instead of text',
  '--yes': 'Answer yes to questions',
};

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

export function nameOf({ usage }: CommandSpec): string {
  return usage.split(' ', 1)[0] as string;
}

/** The command to run, or `undefined` when help or the version was asked for and has been printed. */
export function parseCommandLine(argv: readonly string[]): { spec: CommandSpec; args: Arguments } | undefined {
  // The usual run has no need to describe every command to cac.
  const named = COMMANDS.find((spec) => nameOf(spec) === argv[0]);
  if (named && !argv.some((word) => /^-(?:\w|-help|-version)/.test(word))) {
    return { spec: named, args: readArguments(named, argv) };
  }

  const cli = cac('plugport');
  for (const [flag, help] of Object.entries(GLOBAL_FLAGS)) cli.option(flag, help);
  for (const { usage, summary, flags, examples } of COMMANDS) {
    const command = cli.command(usage, summary);
    for (const [flag, help] of Object.entries(flags)) command.option(flag, help);
    for (const example of examples) command.example(`  $ ${example}`);
  }
  cli.option('-v, --version', 'Print the version');
  cli.help((sections) => {
    const description = { body: cli.matchedCommand?.description ?? packageJson.description };
    return [description, ...sections.slice(1).filter(({ title }) => !title?.startsWith('For more info'))];
  });
  const words = argv[0] === 'help' || argv.length === 0 ? [...argv.slice(1), '--help'] : argv;
  // Before cac, which answers `--help` for any word with the list of commands.
  if (words[0] && !words[0].startsWith('-')) assertCommand(words[0]);
  const { options, args } = cli.parse(['node', 'plugport', ...words], { run: false });
  if (options.help) return undefined;
  if (options.version) return void console.log(packageJson.version);

  const spec = COMMANDS.find((candidate) => nameOf(candidate) === cli.matchedCommandName);
  if (spec) return { spec, args: readArguments(spec, argv) };
  if (args[0] !== undefined) assertCommand(String(args[0]));
  throw new PlugportError('usage', 'Name a command.');
}

function assertCommand(word: string): void {
  const names = COMMANDS.map(nameOf);
  if (names.includes(word)) return;
  const hint = didYouMean(own(NAMES_ELSEWHERE, word) ?? word, names);
  throw new PlugportError('usage', `There is no command named ${quote(word)}.`, { hint });
}

// cac would turn the folder `1.0` into the number 1, so Node's parser reads the values.
function readArguments(spec: CommandSpec, argv: readonly string[]): Arguments {
  const flags = Object.keys({ ...spec.flags, ...GLOBAL_FLAGS }).map((flag) => flag.slice(2).split(' '));
  const options = Object.fromEntries(
    flags.map(([name, value]) => [name, value ? { type: 'string', multiple: true } : { type: 'boolean' }] as const),
  );
  const parsed = parseArgs({ args: [...argv], options, allowPositionals: true, strict: false, tokens: true });
  const wrong = (message: string, hint?: string) =>
    new PlugportError('usage', message, { hint: hint ?? `Run \`plugport ${nameOf(spec)} --help\`.` });

  for (const token of parsed.tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    const type = Object.hasOwn(options, name) ? options[name].type : undefined;
    if (!type)
      throw wrong(
        `${nameOf(spec)} has no flag ${rawName}.`,
        didYouMean(
          `--${name}`,
          flags.map(([known]) => `--${known}`),
        ),
      );
    if (type === 'boolean' && value !== undefined) throw wrong(`${rawName} takes no value.`);
    if (type === 'string' && (value === undefined || (!inlineValue && value.startsWith('--'))))
      throw wrong(`${rawName} needs a value.`);
  }
  const positionals = parsed.positionals.slice(1);
  const expected = spec.usage.split(' ').slice(1);
  const missing = expected[positionals.length];
  if (missing?.startsWith('<')) throw wrong(`${nameOf(spec)} needs ${missing}.`);
  if (positionals.length > expected.length && !spec.usage.includes('...')) {
    throw wrong(`${quote(positionals[expected.length] as string)} is one argument too many.`);
  }
  return new Arguments(positionals, parsed.values);
}
