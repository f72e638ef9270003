import { join } from 'node:path';
import type { Plugin } from '../model/plugin.js';
import type { Server } from '../model/server.js';
import { inputNamesOf } from '../model/server.js';
import { literalsOf, renderTemplate } from '../model/template.js';
import type { Cell, CellOptions } from '../probe/cell.js';
import type { ServerTrial } from '../probe/own-server.js';
import { own } from '../text/json.js';
import { count, quote } from '../text/words.js';
import { writeFiles } from '../write/files.js';
import { Evidence } from './evidence.js';
import type { ServerRun } from './file.js';
import { failureOf, type Laboratory } from './laboratory.js';

/** What is known of a server before any client starts it. */
export interface Standalone {
  server: Server;
  run: ServerRun;
  /** Why this run cannot show that it works. No client is then blamed for it. */
  excuse?: string;
  hangs?: boolean;
}

const DOWNLOADER =
  /^(?:(?:npx|pnpx|bunx|uvx|pipx|dnx|docker|podman)(?: |$)|(?:(?:pnpm|yarn) dlx|npm exec|bun x|uv (?:tool )?run|deno run .*(?:npm|jsr|https):|go run \S+@))/;
const NETWORK_FAULT =
  /\b(?:ENOTFOUND|EAI_AGAIN|ENETUNREACH|ENOTCACHED)\b|failure in name resolution|network is unreachable|could not resolve host/i;

/** The commands that the servers look for on `PATH`. */
export function bareCommands({ servers }: Plugin): string[] {
  return servers.flatMap((server) =>
    server.transport === 'stdio' && server.command.length === 1 ? literalsOf(server.command) : [],
  );
}

/** Tries each server with no client, so that a broken server is told from a client that cannot start it. */
export async function runStandalone(
  lab: Laboratory,
  plugin: Plugin,
  task: string,
  options: Partial<CellOptions>,
): Promise<Standalone[]> {
  const { env, network } = lab.cell;
  const servers = plugin.servers.filter(({ transport, disabled }) => !disabled && (network || transport === 'stdio'));
  const inputs = Object.fromEntries(
    plugin.inputs.map((input) => [input.name, own(env, input.name) || (input.default ?? '')]),
  );
  const attempt = (cell: Cell) => {
    const root = join(cell.folder, 'plugin');
    writeFiles(root, plugin.files);
    return cell.run({ kind: 'servers', root, servers, inputs }).catch(failureOf);
  };
  const trials = servers.length > 0 ? await lab.experiment(task, options, attempt) : [];
  const evidence = new Evidence(env);

  return plugin.servers.map((server): Standalone => {
    const trial = !servers.includes(server)
      ? undefined
      : 'error' in trials
        ? { fault: `could not be tried. ${trials.error}` }
        : trials[servers.indexOf(server)];
    const base = { name: server.name, conditions: lab.conditions };
    if (trial?.tools) {
      const tools = trial.tools.map(({ name, description }) => ({
        name: evidence.redact(name),
        description: description && evidence.redact(description),
      }));
      return {
        server,
        run: {
          ...base,
          result: 'ran',
          detail: `It listed ${toolsText(tools.map(({ name }) => name))}.${strayNote(trial, evidence)}`,
          tools,
        },
      };
    }
    const unset = plugin.inputs.filter(
      ({ name, required }) => required && !inputs[name] && inputNamesOf(server).includes(name),
    );
    const excuse = excuseFor(
      server,
      trial,
      network,
      unset.map(({ name }) => name),
    );
    const detail = [excuse, trial && faultText(trial, evidence)].filter(Boolean).join(' ');
    return { server, excuse, hangs: trial?.hangs, run: { ...base, result: excuse ? 'untested' : 'failed', detail } };
  });
}

function excuseFor(
  server: Server,
  trial: ServerTrial | undefined,
  network: boolean,
  unset: readonly string[],
): string | undefined {
  if (server.disabled) return 'The author disabled it.';
  const passing = unset.length > 0 ? `--env ${unset.join(',')}` : undefined;
  const flags = ['--network', passing].filter(Boolean).join(' ');
  if (server.transport !== 'stdio') {
    if (!network) return `Reaching it needs ${flags}.`;
    if (!passing && (trial?.status === 401 || trial?.status === 403)) return 'It asks for a login.';
  } else if (!network) {
    const commandLine = [server.command, ...server.args].map((word) => renderTemplate(word)).join(' ');
    if (DOWNLOADER.test(commandLine)) return `It downloads itself, which needs ${flags}.`;
    if (NETWORK_FAULT.test(trial?.stderr ?? '')) return `It goes online as it starts, which needs ${flags}.`;
  }
  return passing && `It needs ${passing}.`;
}

function faultText(trial: ServerTrial, evidence: Evidence): string {
  const stderr = evidence.excerpt(trial.stderr ?? '');
  return `It ${evidence.excerpt(trial.fault ?? '')}.${strayNote(trial, evidence)}${stderr && ` Its stderr:\n${stderr}`}`;
}

function strayNote({ stray }: ServerTrial, evidence: Evidence): string {
  return stray ? ` It printed ${quote(evidence.redact(stray))} on stdout, which is only for MCP messages.` : '';
}

const MOST_NAMED = 5;

export function toolsText(names: readonly string[]): string {
  if (names.length === 0) return 'no tools';
  return `${count(names.length, 'tool')}: ${names.slice(0, MOST_NAMED).join(', ')}${names.length > MOST_NAMED ? ', …' : ''}`;
}
