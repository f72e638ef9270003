// Runs inside sandbox-runtime, which passes on every variable, and neither a signal nor always the exit code.

import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, watch, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { COULD_NOT_START } from '../../model/confinement.js';
import type { InsideOrders } from './srt.js';

const { commandLine, cwd, env, signalFile, exitFile }: InsideOrders = JSON.parse(process.env.PLUGPORT_START ?? '');
const proxies = Object.entries(process.env).filter(([name]) => /^https?_proxy$/i.test(name));

function end(code: number): never {
  writeFileSync(exitFile, String(code));
  process.exit(code);
}

for (const folder of [cwd, env.TMPDIR ?? cwd]) mkdirSync(folder, { recursive: true });
const [command = '', ...args] = commandLine;
const child = spawn(command, args, { cwd, env: { ...env, ...Object.fromEntries(proxies) }, stdio: 'inherit' });
child.on('error', ({ message }) => {
  console.error(message);
  end(COULD_NOT_START);
});
child.on('exit', (code, signal) => end(code ?? 128 + constants.signals[signal as NodeJS.Signals]));

let passedOn = 0;
function passOnSignals(): void {
  const signals = readFileSync(signalFile, 'utf8').split('\n').slice(passedOn, -1);
  passedOn += signals.length;
  for (const signal of signals) child.kill(signal as NodeJS.Signals);
}
watch(signalFile, passOnSignals);
passOnSignals();
