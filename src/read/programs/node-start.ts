import { type Invocation, leadingFlags, pathOf, programName, type WrittenFlag, withInterpreter } from './invocation.js';

/** A command that runs one of the plugin's scripts in Node. */
export interface NodeStart {
  entry: string;
  /** Those that `node` itself gets. */
  flags: WrittenFlag[];
  /** How many arguments follow the script. */
  argumentCount: number;
  /** Something other than Node turns TypeScript into JavaScript, and finds files by its own rules. */
  isTranspiled: boolean;
}

export const TYPESCRIPT_FILE = /\.[cm]?tsx?$/;

const PRELOADS = /^(?:-r|--(?:require|import|(?:experimental-)?loader))$/;
const VALUED =
  /^(?:-[rC]|--(?:require|import|(?:experimental-)?loader|conditions|env-file(?:-if-exists)?|disable-warning|tsconfig))$/;
const RUNS_NO_SCRIPT = /^(?:-[ep]|--(?:eval|print|run))$/;
const TRANSPILER = /^(?:tsx|ts-node)(?:$|[@/])/;

export function nodeStart(invocation: Invocation): NodeStart | undefined {
  const words = withInterpreter(invocation);
  const [program, ...more] = programName(words[0]) === 'npx' ? leadingFlags(words.slice(1), /^-p$/).rest : words;
  const isNode = programName(program) === 'node';
  if (!isNode && !TRANSPILER.test(programName(program))) return undefined;
  const { flags, rest } = leadingFlags(more, VALUED);
  const entry = rest[0] && pathOf(invocation, rest[0]);
  if (!entry || flags.some(({ name }) => RUNS_NO_SCRIPT.test(name))) return undefined;
  const isTranspiled = !isNode || flags.some((flag) => TRANSPILER.test(preloadOf(flag) ?? ''));
  return { entry, flags: isNode ? flags : [], argumentCount: rest.length - 1, isTranspiled };
}

/** The module that a flag has Node load before the script. */
export const preloadOf = ({ name, value }: WrittenFlag) => (PRELOADS.test(name) ? value : undefined);

export const enablesTypeScript = (flag: WrittenFlag) =>
  /^--experimental-(?:strip|transform)-types$/.test(flag.name) || TRANSPILER.test(preloadOf(flag) ?? '');

/** The package that a specifier such as `@scope/name/file.js` names. A path names none. */
export const packageOf = (specifier: string) => /^(?:@[^/]+\/)?[^./#@$\\][^/:]*(?=$|\/)/.exec(specifier)?.[0];

/** Stands where a declaration of `require` stood. */
export const UNUSED_REQUIRE = '__plugportUnused';

/** A `require` from `createRequire` is Node's own. With that declaration out of the way, esbuild follows its calls. */
export function withPlainRequire(source: string): string {
  const declaration =
    /(?<=(?<!export )\b(?:const|let|var) )require *= *(?:\w+\.)?createRequire\( *import\.meta\.url *\)/g;
  return source.replace(declaration, ({ length }) => `${UNUSED_REQUIRE} = 0`.padEnd(length));
}
