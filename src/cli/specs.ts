import type { Adapter } from '../model/contract/adapter.js';
import { amount, choice, group, list, mode, onOrOff, repeated, text, toggle } from './flag.js';

// The flags that several commands take. One that is a function is explained by each command in its own words.

const catalog = (help: string) => text('--catalog <name>', help);
const dryRun = (help: string) => toggle('--dry-run', help);
const inPlace = (help: string) => toggle('--in-place', help);
const matrix = (help: string) => text('--matrix <file>', help);
const out = (help: string) => text('--out <dir>', help);
const ref = (help: string) => text('--ref <ref>', help);
const signers = (help: string) => text('--signers <file>', help);
const targets = (help = 'Targets, comma-separated or repeated, or "all"') => list('--target <ids>', help);
const format = <const T extends string>(others: T[], help: string) =>
  choice('--format <format>', ['text', 'json', ...others], help);

const allowWidening = toggle('--allow-widening', 'Agree to a new version that can do more, which --yes does not');
const launcher = choice('--launcher <kind>', ['auto', 'node'], 'auto, or node for launchers that also run on Windows');
const policy = text('--policy <file>', 'Enforce this policy; by default PLUGPORT_POLICY');
const confine = onOrOff(
  ['--confine', 'Let its servers and hooks reach only their own folders and inputs'],
  ['--unconfined', 'Lift the confinement that it has'],
);
const save = toggle('--save', 'Record the result in plugport.lock.json');
const strict = toggle('--strict', 'Also fail on a warning, or on behaviour that is degraded or dropped');

export const GLOBAL_FLAGS = {
  json: toggle('--json', 'Print one JSON document instead of text'),
  verbose: toggle('--verbose', 'Print every finding and reason apart, and in full'),
  yes: toggle('--yes', 'Answer yes to questions'),
};

export const SOURCE_FLAGS = {
  all: toggle('--all', 'Search the source for plugins, whatever its root holds'),
  plugin: text('--plugin <name>', 'Take one plugin from a source that holds several'),
  ref: ref('The branch, tag or commit of a git source'),
  subfolder: text('--subfolder <path>', 'The folder inside the source to read'),
  sha256: text('--sha256 <hex>', 'What an archive must hash to; a URL needs it'),
};

const INSTALLED_FLAGS = {
  scope: choice('--scope <scope>', ['user', 'project'], 'user, or project for the working folder alone'),
  dryRun: dryRun('Show the plan, and change nothing'),
};

const { ref: _ref, sha256: _sha256, ...FLAGS_FOR_BOTH_SOURCES } = SOURCE_FLAGS;

const GATE_FLAGS = {
  out: out('Write matrix.json, matrix.md, matrix.html and badge.svg'),
  readme: text('--readme <file>', 'Refresh the marked matrix block in this file'),
  require: list('--require <ids>', 'Also fail when one of these targets is untested, or never ran a server'),
};

const junit = text('--junit <file>', 'Write the results as JUnit XML');

const PACE_FLAGS = {
  timeout: amount(
    '--timeout <seconds>',
    'How long a server may take to list its tools, or a step to end; by default 20',
  ),
  jobs: amount('--jobs <count>', 'How many clients run at once; by default one more than the cores'),
};

function settingsFlags(adapters: readonly Adapter[]) {
  const flags = adapters.flatMap(({ id, settingsFlag: help }) =>
    help ? [[id, repeated(`--${id}-settings <file>`, help)] as const] : [],
  );
  return group(Object.fromEntries(flags));
}

/** Every command, in the order of the help. A flag's key, and a word of `usage`, is the option that the command gets. */
export function specsFor(adapters: readonly Adapter[]) {
  return {
    init: {
      usage: 'init [dir]',
      summary: 'Start a plugin with one skill, one server and one scenario',
      flags: {
        name: text('--name <name>', "The plugin's name; by default the folder's"),
        template: choice(
          '--template <kind>',
          ['plain', 'typescript', 'python', 'remote'],
          'The server: plain, typescript, python or remote',
        ),
        ci: toggle('--ci', 'Also write a GitHub workflow that tests and releases, and a .gitattributes'),
      },
      examples: ['plugport init my-plugin', 'plugport init weather --template typescript', 'plugport init --ci'],
    },
    check: {
      usage: 'check [source]',
      summary: 'Find what breaks the standard, or is valid and will not work',
      flags: {
        targets: targets(),
        strict,
        format: format(['sarif', 'github'], 'text, json, sarif or github'),
        ...SOURCE_FLAGS,
      },
      examples: ['plugport check', 'plugport check my-plugin --target codex,claude-code --strict'],
    },
    build: {
      usage: 'build [source]',
      summary: 'Write a bundle for each client, in one marketplace folder',
      flags: {
        targets: targets(),
        launcher,
        out: out('The output folder; by default plugport-out'),
        inPlace: inPlace("Write each client's files beside the portable ones instead"),
        catalog: catalog('The name of the catalogs'),
        check: toggle('--check', 'Write nothing, and fail when the output is stale'),
        strict,
        ...SOURCE_FLAGS,
      },
      examples: [
        'plugport build',
        'plugport build plugins --target claude-code,codex --out marketplace',
        'plugport build --in-place --check',
      ],
    },
    convert: {
      usage: 'convert <source>',
      summary: "Turn a client's plugin, a server or a project into a portable one",
      flags: {
        out: out('A new or empty folder for the result'),
        inPlace: inPlace('Add the portable files beside the legacy ones instead'),
        from: text('--from <format>', 'Read only this format, such as claude-code, skills, mcpb or project'),
        dryRun: dryRun('Write nothing, and show the whole ledger'),
        strict,
        ...SOURCE_FLAGS,
      },
      examples: [
        'plugport convert my-claude-plugin --out my-plugin',
        'plugport convert . --in-place --dry-run',
        'plugport convert server.json --out my-plugin',
        'plugport convert . --from project --out ../team-plugin',
      ],
    },
    targets: {
      usage: 'targets',
      summary: "List the targets, and how each one's loader behaves",
      flags: {},
      examples: ['plugport targets'],
    },
    install: {
      usage: 'install <source>',
      summary: 'Put a plugin into your clients, and check that each took it',
      flags: {
        targets: targets('Targets, comma-separated or repeated; by default the clients that are found'),
        launcher,
        ...INSTALLED_FLAGS,
        save,
        watch: toggle('--watch', 'Install the folder again on each change'),
        settingsFiles: settingsFlags(adapters),
        signers: signers('Require a release that one of these keys has signed'),
        policy,
        confine,
        allowWidening,
        ...SOURCE_FLAGS,
      },
      examples: [
        'plugport install acme/notes@v1.2.0',
        'plugport install ./notes.zip --target claude-code,codex --dry-run',
        'plugport install . --watch --allow-widening',
      ],
    },
    list: {
      usage: 'list',
      summary: 'Show the plugins that plugport has installed',
      flags: {},
      examples: ['plugport list'],
    },
    update: {
      usage: 'update [name]',
      summary: 'Bring installed plugins to what their sources hold now',
      flags: {
        ref: ref('Move a plugin from git to this branch, tag or commit'),
        ...INSTALLED_FLAGS,
        save,
        format: format(['markdown'], 'text, json, or with --dry-run markdown for a pull request'),
        policy,
        confine,
        allowWidening,
      },
      examples: ['plugport update', 'plugport update notes --ref v2.0.0 --yes --allow-widening'],
    },
    rollback: {
      usage: 'rollback <name>',
      summary: 'Return a plugin to the version before its last update',
      flags: { ...INSTALLED_FLAGS, policy },
      examples: ['plugport rollback notes'],
    },
    uninstall: {
      usage: 'uninstall <name>',
      summary: 'Take a plugin out of the clients, and keep its data',
      flags: {
        targets: targets('Only these targets, comma-separated or repeated'),
        purge: toggle('--purge', 'Delete its data too'),
        force: toggle('--force', 'Forget a client that is gone, or that fails'),
        save,
        ...INSTALLED_FLAGS,
      },
      examples: ['plugport uninstall notes', 'plugport uninstall notes --target cursor --purge'],
    },
    sync: {
      usage: 'sync',
      summary: "Install what the project's plugport.lock.json lists",
      flags: {
        check: toggle('--check', 'Change nothing, and fail when this machine differs'),
        targets: targets('Targets, comma-separated or repeated; by default the clients that are found'),
        dryRun: INSTALLED_FLAGS.dryRun,
        policy,
        allowWidening,
      },
      examples: ['plugport sync', 'plugport sync --check'],
    },
    doctor: {
      usage: 'doctor',
      summary: 'Find what is wrong with your clients and installed plugins',
      flags: { fix: toggle('--fix', "Put back what has drifted, from plugport's own copies") },
      examples: ['plugport doctor --fix'],
    },
    secret: {
      usage: 'secret <action> [...words]',
      summary: "Set, list or remove a confined plugin's secrets in the keyring",
      flags: {},
      examples: [
        'plugport secret set notes ACME_TOKEN',
        'plugport secret list',
        'plugport secret remove notes ACME_TOKEN',
      ],
    },
    test: {
      usage: 'test [...source]',
      summary: 'Run a plugin and its scenarios in the real clients',
      flags: {
        targets: targets('Targets, comma-separated or repeated, each as id or id@version, or "all"'),
        noClients: toggle('--no-clients', 'Start no client: only the servers, and the scenarios made of tool calls'),
        scenarios: repeated('--scenario <name>', 'Play only this scenario; may be repeated'),
        route: choice('--route <route>', ['both', 'plugport'], 'both, or plugport to leave out the native route'),
        context: toggle('--context', 'Also measure what the plugin adds to every conversation'),
        confine: toggle(
          '--confine',
          "Run its servers and hooks under the policy's grant, or else with only their inputs",
        ),
        policy: text('--policy <file>', 'The policy with the grant for --confine; by default PLUGPORT_POLICY'),
        keep: toggle('--keep', 'Keep the scratch folders, and the transcript of every scenario'),
        launcher,
        ...GATE_FLAGS,
        junit,
        env: list('--env <names>', 'Pass these variables on from your environment, for inputs'),
        network: toggle('--network', 'Allow the network, for remote servers and those that download themselves'),
        ...PACE_FLAGS,
        merge: mode('--merge', 'Run nothing, and join the matrix.json files given in place of a source', {
          ...GLOBAL_FLAGS,
          ...GATE_FLAGS,
          junit,
        }),
        conformance: mode('--conformance', "Test the clients against the standard, with plugport's own plugin", {
          ...GLOBAL_FLAGS,
          ...GATE_FLAGS,
          ...PACE_FLAGS,
          targets: targets(),
        }),
        ...SOURCE_FLAGS,
      },
      examples: [
        'plugport test',
        'plugport test --no-clients',
        'plugport test --context --target claude-code',
        "plugport test --target codex --route plugport --scenario 'saves a note' --keep",
        'plugport test --out matrix --readme README.md --junit matrix/junit.xml',
        'plugport test my-plugin --target codex,claude-code@2.1.358 --env API_KEY --network',
        'plugport test --merge linux/matrix.json macos/matrix.json --out matrix',
        'plugport test --conformance',
      ],
    },
    clients: {
      usage: 'clients [action] [...ids]',
      summary: 'List or install the clients that test can run',
      flags: {},
      examples: ['plugport clients', 'plugport clients install', 'plugport clients install codex claude-code@latest'],
    },
    pack: {
      usage: 'pack [source]',
      summary: 'Write a release: reproducible archives, sums and a manifest',
      flags: {
        targets: targets(),
        launcher,
        out: out('The output folder; by default plugport-release'),
        tag: text('--tag <tag>', 'Refuse unless this is the version: v1.2.0, or name@1.2.0 to pick one plugin'),
        matrix: matrix('Attach the matrix.json of a test of the same content'),
        sign: text('--sign <key>', 'Sign the sums with this SSH key'),
        platform: text('--platform <name>', 'Label a release with native binaries, such as linux-x64'),
        policy,
        catalog: catalog("The name of the marketplace's catalogs"),
        dryRun: dryRun('Write nothing; list what ships and what is left out'),
        format: format(['github'], 'text, json, or github for annotations'),
        strict,
        ...SOURCE_FLAGS,
      },
      examples: ['plugport pack --dry-run', 'plugport pack --tag v1.2.0 --sign ~/.ssh/id_ed25519'],
    },
    verify: {
      usage: 'verify [release]',
      summary: 'Check a release, or the sources of a lock file',
      flags: {
        signers: signers('Require a signature by a key in this allowed-signers or .pub file'),
        source: text('--source <dir>', 'Also make the release again from this source, and compare'),
        policy: text('--policy <file>', "For a lock file: enforce this policy, in place of the project's"),
      },
      examples: [
        'plugport verify plugport-release',
        'plugport verify downloads/notes --signers author.pub --source notes',
        'plugport verify plugport.lock.json',
      ],
    },
    inspect: {
      usage: 'inspect [source]',
      summary: 'Show what a plugin can do, without running anything',
      flags: {
        policy,
        emitPolicy: toggle('--emit-policy', 'Print the least policy that the plugin passes, instead of its plan'),
        matrix: matrix('Add the tools that servers listed in this matrix.json'),
        targets: targets('Targets to check against the policy'),
        ...SOURCE_FLAGS,
      },
      examples: [
        'plugport inspect acme/notes@v1.2.0',
        'plugport inspect notes --emit-policy > policy.yaml',
        'plugport inspect notes --policy policy.yaml',
      ],
    },
    diff: {
      usage: 'diff <old> <new>',
      summary: 'Compare two versions, and tell whether the new one can do more',
      flags: {
        format: format(['markdown'], 'text, json, or markdown for a pull request'),
        failOn: choice(
          '--fail-on <what>',
          ['widening'],
          'With "widening", exit 1 when a change widens what the plugin can do',
        ),
        summary: toggle('--summary', 'Leave out the text diffs'),
        ...FLAGS_FOR_BOTH_SOURCES,
      },
      examples: [
        'plugport diff notes-1.0.0.zip notes',
        "plugport diff '.#main' . --format markdown --fail-on widening",
        'plugport diff installed:notes acme/notes',
      ],
    },
  } as const;
}
