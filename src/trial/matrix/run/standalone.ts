import { join } from 'node:path';
import { own } from '../../../base/text/json.js';
import { count, quote, sentenceList } from '../../../base/text/words.js';
import { writeFiles } from '../../../emit/output/files.js';
import type { Played } from '../../../model/contract/turn.js';
import type { Plugin } from '../../../model/plugin.js';
import type { Scenario } from '../../../model/scenario.js';
import { inputNamesOf, type Server } from '../../../model/server.js';
import { literalsOf } from '../../../model/template.js';
import type { ServerTrial } from '../../probe/own-server.js';
import type { Cell } from '../../sandbox/cell.js';
import { scriptOf, serversCalled } from '../../scenario/script.js';
import type { ConfinedTrial } from '../confined.js';
import type { Evidence } from '../evidence.js';
import type { ServerRun } from '../file.js';
import type { Laboratory } from '../laboratory.js';
import { DUMMY, excuseFor, isTurnedAway } from './excuse.js';

/** What is known of a server before any client starts it. */
export interface Standalone extends Pick<ServerTrial, 'hangs' | 'quits' | 'instructions'> {
  server: Server;
  run: ServerRun;
  /** Why this run cannot show that it works. No client is then blamed for it. */
  excuse?: string;
  /** The required inputs that it uses, and that were not passed. */
  unset?: readonly string[];
  /** The required inputs for which it took a dummy value. The clients get the same. */
  dummies?: readonly string[];
}

/** The commands that the servers look for on `PATH`. */
export function bareCommands({ servers }: Plugin): string[] {
  return servers.flatMap((server) =>
    server.transport === 'stdio' && server.command.length === 1 ? literalsOf(server.command) : [],
  );
}

export interface StandalonePlan {
  task: string;
  hidden: readonly string[];
  /** The scenarios to play against the servers. */
  scenarios: readonly Scenario[];
  /** No client follows, so a server that the scenarios call is not also watched for a second. */
  isQuick: boolean;
  confined?: ConfinedTrial;
}

/** Tries each server with no client, so that a broken server is told from a client that cannot start it. */
export async function runStandalone(
  lab: Laboratory,
  plugin: Plugin,
  { task, hidden, scenarios, isQuick, confined }: StandalonePlan,
): Promise<{ standalone: Standalone[]; played: ReadonlyMap<Scenario, Played> }> {
  const [{ evidence }, { env, network }] = [lab, lab.cell];
  const inputs = Object.fromEntries(
    plugin.inputs.map((input) => [input.name, own(env, input.name) || (input.default ?? '')]),
  );
  const unsetOf = (server: Server) =>
    inputNamesOf(server).filter(
      (name) => !inputs[name] && plugin.inputs.some((each) => each.name === name && each.required),
    );
  const reachable = plugin.servers.filter(({ transport, disabled }) => !disabled && (network || transport === 'stdio'));
  const isAmong = (servers: readonly Server[]) => (name: string) => servers.some((server) => server.name === name);
  const playable = scenarios.filter((scenario) => serversCalled(scenario).every(isAmong(reachable)));
  const called = playable.flatMap(serversCalled);
  const played = new Map<Scenario, Played>();

  const tryEach = async (title: string, servers: Server[], values: Record<string, string>) => {
    const due = playable.filter((scenario) => serversCalled(scenario).some(isAmong(servers)));
    const attempt = async (cell: Cell) => {
      const root = join(cell.folder, 'plugin');
      writeFiles(root, plugin.files);
      const started = confined?.onTheirOwn(cell, root) ?? ((server: Server) => server);
      const tried = servers.map((server) => ({
        server: started(server),
        isWatched: !(isQuick && called.includes(server.name)),
      }));
      const outcome = await cell.run({
        kind: 'servers',
        root,
        inProject: plugin.settings.startInProject,
        inputs: values,
        tried,
        servers: reachable.map(started),
        scripts: due.map(scriptOf),
      });
      confined?.collect(cell);
      return outcome;
    };
    if (servers.length === 0) return new Map<Server, ServerTrial>();
    const commands = [...bareCommands(plugin), ...(confined?.commands ?? [])];
    const outcome = await lab.experiment(title, { commands, hidden }, attempt);
    if ('error' in outcome)
      return new Map<Server, ServerTrial>(
        servers.map((each) => [each, { fault: `could not be tried. ${outcome.error}` }]),
      );
    for (const [index, scenario] of due.entries()) {
      const play = outcome.played[index];
      if (play) played.set(scenario, play);
    }
    return new Map(servers.map((server, index) => [server, outcome.trials[index]]));
  };

  const trials = await tryEach(task, reachable, inputs);
  const unfed = reachable.filter(
    (server) => server.transport === 'stdio' && !trials.get(server)?.tools && unsetOf(server).length > 0,
  );
  const retrials = await tryEach(`${task}, with dummy values`, unfed, {
    ...inputs,
    ...dummyValues(unfed.flatMap(unsetOf)),
  });

  const standalone = plugin.servers.map((server): Standalone => {
    const [trial, retrial, unset] = [trials.get(server), retrials.get(server), unsetOf(server)];
    const last = retrial ?? trial;
    const dummies = retrial && unset;
    const runWith = (result: ServerRun['result'], ...sentences: (string | undefined)[]) => ({
      name: server.name,
      conditions: lab.conditions,
      result,
      detail: sentences.filter(Boolean).join(' '),
    });
    if (last?.tools) {
      const tools = last.tools.map(({ name, description }) => ({
        name: evidence.redact(name),
        description: description && evidence.redact(description),
      }));
      const listed = `It listed ${toolsText(tools.map(({ name }) => name))}.${strayNote(last, evidence)}`;
      return {
        server,
        unset,
        dummies,
        instructions: last.instructions,
        run: { ...runWith('ran', listed, dummyNote(dummies)), tools },
      };
    }
    const keys = own(plugin.settings.oauth, server.name)
      ? []
      : plugin.inputs
          .filter(({ name, secret }) => secret && inputs[name] && inputNamesOf(server).includes(name))
          .map(({ name }) => name);
    const excuse = excuseFor({ server, files: plugin.files, network, unset, keys, trial, retrial });
    const refusal = !excuse && isTurnedAway(last) ? `It refused the value of ${sentenceList(keys)}.` : undefined;
    const fault = last && faultText(last, evidence, dummies);
    return {
      server,
      unset,
      excuse,
      hangs: last?.hangs,
      quits: last?.quits,
      run: runWith(excuse ? 'untested' : 'failed', excuse ?? refusal, fault),
    };
  });
  return { standalone, played };
}

export const dummyValues = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, DUMMY]));

export const dummyNote = (names?: readonly string[]) => names && `It had a dummy value for ${sentenceList(names)}.`;

function faultText(trial: ServerTrial, evidence: Evidence, dummies?: readonly string[]): string {
  const stderr = evidence.excerpt(trial.stderr ?? '');
  const fault = `It ${evidence.excerpt(trial.fault ?? '')}.${strayNote(trial, evidence)}`;
  return [fault, dummyNote(dummies), stderr && `Its stderr:\n${stderr}`].filter(Boolean).join(' ');
}

function strayNote({ stray }: ServerTrial, evidence: Evidence): string {
  return stray ? ` It printed ${quote(evidence.redact(stray))} on stdout, which is only for MCP messages.` : '';
}

const MOST_NAMED = 5;

export function toolsText(names: readonly string[]): string {
  if (names.length === 0) return 'no tools';
  return `${count(names.length, 'tool')}: ${names.slice(0, MOST_NAMED).join(', ')}${names.length > MOST_NAMED ? ', …' : ''}`;
}
