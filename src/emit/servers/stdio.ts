import { filterEntries, mapValues } from '../../base/text/json.js';
import { sentenceList } from '../../base/text/words.js';
import type { ClientStdio } from '../../model/contract/client-server.js';
import type { Draft } from '../../model/contract/draft.js';
import { within } from '../../model/diagnostics/diagnostic.js';
import { type Change, degraded, dropped, translated } from '../../model/ledger.js';
import { inputNamesOf, type StdioServer, valuesOf } from '../../model/server.js';
import { startsInProject } from '../../model/settings.js';
import { inputsOf, isFolder, literalsOf, pathBelow, renderTemplate, type Template } from '../../model/template.js';
import { THROUGH_WRAPPER } from '../confined.js';
import { onlyByInstall } from '../installed.js';
import { withUvEnvironment } from '../uv-environment.js';
import { needsNode, touchesPackage } from './self-contained.js';
import type { Planning } from './servers.js';
import { NOT_FOR_SHELLS } from './shell-launcher.js';
import { type WindowsStart, windowsStart } from './windows.js';

/** Writes a stdio server in the client's own syntax, and through a launcher only where that falls short. */
export function planStdio(planning: Planning, source: StdioServer): ClientStdio | undefined {
  const { draft, changes, override, delivery } = planning;
  const { traits, label, layout } = draft;
  const wantsProject = startsInProject(draft.plugin.settings, source.name, override);
  // A target's own setting leaves the folder to its client, whatever that chooses.
  const staysInProject = wantsProject && !layout.portable && Boolean(override.startIn ?? traits.project);
  const server = withDeliverableInputs(planning, withUvEnvironment(draft, source, staysInProject, changes));
  if (!server) return undefined;

  const { confinedAt } = draft.context;
  const needsPackage = staysInProject ? usesFolder(server) : touchesPackage(server, draft.plugin.files);
  const gaps = [...(needsPackage ? folderGaps(planning, server, staysInProject) : []), ...textGaps(planning, server)];
  const windows = onWindows(planning, server);
  const reasons = [
    ...(gaps.length > 0 ? [`${label} ${sentenceList(gaps)}`] : []),
    ...(windows.gap && draft.context.launcher === 'node' ? [windows.gap] : []),
  ];
  const canLaunch = confinedAt || traits.root !== undefined || traits.cwd === 'relative' || traits.needsAbsolutePaths;
  if (reasons.length > 0 && !canLaunch) {
    changes.push(
      (needsPackage ? dropped : degraded)(`In the ${layout.id} layout, ${reasons.join(', and ')}.`, source.origin),
    );
    if (needsPackage) return undefined;
  }
  delivery.delivered(inputNamesOf(server));
  const planned =
    confinedAt || (reasons.length > 0 && canLaunch)
      ? launched(planning, server, reasons, staysInProject)
      : direct(planning, server, staysInProject);
  if (wantsProject && (!staysInProject || (planned.launched && planned.cwd))) {
    changes.push(degraded("It starts in the plugin's folder, not in the user's project.", source.origin));
  } else if (wantsProject && !override.startIn) {
    changes.push(translated("It starts in the user's project."));
    if (typeof traits.project === 'string') planned.cwd = traits.project;
  }
  const isShellLauncher = planned.launched && planned.command === 'sh' && !traits.runsInContainer;
  const cause =
    windows.obstacle ?? (isShellLauncher ? 'the launcher is a sh script' : !planned.launched && windows.gap);
  const closable = !windows.obstacle && draft.context.launcher !== 'node';
  if (cause) draft.windowsGaps.push({ server: server.name, place: within(server.origin, 'command'), cause, closable });
  const forwarded = traits.inputs.environment === 'forwarded' ? inputNamesOf(server) : [];
  return { name: source.name, transport: 'stdio', source: server, fields: {}, forwarded, ...planned };
}

function onWindows({ draft }: Planning, server: StdioServer): WindowsStart {
  if (draft.traits.runsInContainer) return {};
  const start = windowsStart(server, draft.plugin.files);
  // The package itself stays as it is: the standard leaves it to each client how a script starts.
  return draft.layout.whole ? { obstacle: start.obstacle } : start;
}

type Launch = Pick<ClientStdio, 'command' | 'args' | 'env' | 'cwd' | 'launched'>;

function usesFolder(server: StdioServer, folder?: 'root' | 'data'): boolean {
  return valuesOf(server).some(({ template }) => template.some((piece) => isFolder(piece, folder)));
}

/** Where no value can reach the server, its defaults stand in, or it goes without the variable. */
function withDeliverableInputs({ draft, delivery, changes }: Planning, server: StdioServer): StdioServer | undefined {
  const inputs = inputNamesOf(server);
  const { environment, placeholder } = draft.traits.inputs;
  if (inputs.length === 0 || environment !== 'withheld' || placeholder) return server;
  if (draft.context.confinedAt) {
    // The wrapper has the defaults, and the keyring.
    const plain = inputs.filter((name) => !delivery.input(name).secret);
    if (plain.length > 0) changes.push({ ...delivery.withheld(plain, "a server's environment"), place: server.origin });
    return server;
  }
  const loss = { ...delivery.withheld(inputs, "a server's environment"), place: server.origin };
  const [command, ...args] = [server.command, ...server.args].map((template) => delivery.withDefaults(template));
  const cwd = server.cwd && delivery.withDefaults(server.cwd);
  if (!command?.length || !args.every((arg) => arg !== undefined) || (server.cwd && !cwd)) {
    return void changes.push({ ...loss, outcome: 'dropped' });
  }
  changes.push(loss);
  const env = Object.entries(server.env).flatMap(([name, template]) => {
    const value = inputsOf(template).length > 0 && draft.layout.whole ? undefined : delivery.withDefaults(template);
    return value && (value.length > 0 || template.length === 0) ? [[name, value]] : [];
  });
  return { ...server, command, args, cwd, env: Object.fromEntries(env) };
}

function folderGaps({ draft }: Planning, server: StdioServer, staysInProject: boolean): string[] {
  const { root, data, cwd, createsDataCwd } = draft.traits;
  const needsData = !staysInProject || usesFolder(server, 'data');
  return [
    root === undefined && "does not tell a server the plugin's folder",
    cwd === 'ignored' && !staysInProject && 'does not start a server where the standard says',
    data === undefined && needsData && 'gives a server no data folder',
    data !== undefined &&
      !createsDataCwd &&
      !draft.layout.whole &&
      pathBelow('data', server.cwd) &&
      'does not create a cwd inside the data folder',
  ].filter((gap) => typeof gap === 'string' && gap !== '') as string[];
}

function textGaps(planning: Planning, server: StdioServer): string[] {
  const { rewrites, blockedEnv, refusedPaths } = planning.draft.traits;
  const values = valuesOf(server);
  const isRewritten = values.some(({ field, template }) => {
    const pattern = rewrites?.[field === 'env' ? 'env' : 'args'];
    const isPath = field === 'command' || field === 'cwd';
    // A folder stands in as a clean absolute path, for a client that tidies whatever looks like one.
    const texts = isPath
      ? literalsOf(template).map((text) => `x${text}`)
      : [renderTemplate(template, { root: '/x', data: '/x', input: () => 'x' })];
    return pattern !== undefined && texts.some((text) => pattern.test(text));
  });
  const refused = (['command', 'cwd'] as const).filter((field) => {
    const template = server[field];
    return template && refusedPaths?.[field].test(renderTemplate(template, { root: '.', data: '.' }));
  });
  const blocked = Object.keys(server.env).filter((name) => blockedEnv?.test(name));
  const unspelt = values.some(
    ({ field, key, template }) =>
      !planning.delivery.canSpell(template, field === 'env' ? undefined : 'args') &&
      !arrivesByItself(planning, key, template),
  );
  const mayBeEmpty = (name: string) =>
    !planning.delivery.input(name).required && !planning.delivery.input(name).default;
  const hasEmptyArgument =
    planning.draft.traits.inputs.needsArgumentValues &&
    server.args.some((template) => template.length === 1 && inputsOf(template).some(mayBeEmpty));
  return [
    ...(isRewritten ? ["would rewrite some of a server's literal text"] : []),
    ...(blocked.length > 0 ? [`withholds ${sentenceList(blocked)}`] : []),
    ...refused.map((field) => `refuses this ${field} as it is written`),
    ...(unspelt || hasEmptyArgument ? ['cannot place an input as this server needs it'] : []),
  ];
}

/** A variable that is just the user's variable of the same name needs no entry where the client passes it on. */
function arrivesByItself({ draft, delivery }: Planning, name: string | undefined, template: Template): boolean {
  const isSameVariable = name !== undefined && template.length === 1 && inputsOf(template)[0] === name;
  return isSameVariable && draft.traits.inputs.environment !== 'withheld' && !delivery.input(name).default;
}

function direct(planning: Planning, server: StdioServer, staysInProject: boolean): Launch {
  const { draft, delivery, changes } = planning;
  const { traits, label, layout } = draft;
  const { root, data } = traits;
  const spell = (template: Template) =>
    renderTemplate(template, { root, data, input: (name) => delivery.placeholder(name) ?? '' });
  const written = filterEntries(server.env, (name, template) => {
    return !arrivesByItself(planning, name, template) || (!layout.portable && delivery.canSpell(template));
  });
  if ([...server.args, ...Object.values(written)].some((template) => inputsOf(template).length > 0))
    draft.patched = true;

  const bundled = traits.cwd === 'standard' ? pathBelow('root', server.command) : undefined;
  const command = bundled === undefined ? spell(server.command) : `./${bundled}`;
  const launch = {
    command,
    args: server.args.map(spell),
    env: mapValues(written, spell),
    cwd: server.cwd && spell(server.cwd),
  };
  if (staysInProject) return launch;

  if (traits.cwd === 'ignored') {
    changes.push(
      translated(
        `It uses nothing in the package, so it needs no launcher; it starts in the folder that ${label} chooses.`,
      ),
    );
  }
  const defaultCwd = { placeholder: root, relative: '.', standard: undefined, ignored: undefined }[traits.cwd];
  return { ...launch, cwd: launch.cwd ?? defaultCwd, env: { ...launch.env, ...standardVariables(planning) } };
}

function standardVariables({ draft }: Planning): Record<string, string> {
  const { setsVariables, root, data } = draft.traits;
  return setsVariables ? {} : { ...(root && { PLUGIN_ROOT: root }), ...(data && { PLUGIN_DATA: data }) };
}

function launched(planning: Planning, server: StdioServer, reasons: string[], staysInProject: boolean): Launch {
  const { draft, delivery, launchers, changes } = planning;
  const { traits } = draft;
  const { command, path, args } = launchers.add(server, staysInProject);
  changes.push(
    ...(draft.context.confinedAt ? confinedChanges(server) : launcherChanges(draft, server, command, reasons)),
  );
  draft.patched = true;

  // The launcher reads each input from its own environment, and applies the defaults itself.
  const passed = inputNamesOf(server).flatMap((name) => {
    const input = delivery.input(name);
    const needsEntry = traits.inputs.environment === 'withheld' || traits.inputs.asks?.(input);
    const value = needsEntry && traits.inputs.placeholder?.({ ...input, required: false, default: undefined });
    return value ? [[name, value]] : [];
  });
  const { PLUGIN_DATA } = standardVariables(planning);
  return {
    command,
    args: [path, ...args],
    env: { ...(PLUGIN_DATA && { PLUGIN_DATA }), ...Object.fromEntries(passed) },
    cwd: traits.cwd === 'relative' ? '.' : undefined,
    launched: true,
  };
}

function launcherChanges(draft: Draft, server: StdioServer, command: string, reasons: readonly string[]): Change[] {
  const { traits, label } = draft;
  const [kind, note] =
    command === 'sh'
      ? ['sh', traits.runsInContainer ? '' : ' For Windows, build with --launcher node.']
      : ['Node', needsNode(server, draft.plugin.files) ? '' : ' Its users need Node.'];
  return [
    translated(`It starts through a ${kind} launcher, since ${reasons.join(', and ')}.${note}`),
    ...(traits.needsAbsolutePaths ? [onlyByInstall(`${label} needs the launcher's absolute path`)] : []),
  ];
}

function confinedChanges({ env }: StdioServer): Change[] {
  const unsafe = Object.keys(env).filter((name) => NOT_FOR_SHELLS.test(name));
  const loss = degraded(`The wrapper starts it through a shell, which may not pass on ${sentenceList(unsafe)}.`);
  return unsafe.length > 0 ? [THROUGH_WRAPPER, loss] : [THROUGH_WRAPPER];
}
