import { responses } from '../../src/turn/protocols.js';
import type { TurnDriver } from '../../src/turn/turn.js';
import { program } from './program.js';

export const turn: TurnDriver = {
  protocol: responses,
  shell: (cmd) => ({ name: 'exec_command', input: { cmd, login: false } }),
  hookCaveat: "Codex's trust check for hooks was switched off in the scratch home.",
  run(sandbox, origin, prompt) {
    const settings = [
      'model="mock"',
      'model_provider="mock"',
      `model_providers.mock={name="mock",base_url="${origin}/v1",wire_api="responses"}`,
      'analytics.enabled=false',
    ];
    // The sandbox is plugport's: Codex's own cannot start inside it.
    const flags = ['--skip-git-repo-check', '--dangerously-bypass-hook-trust', '--sandbox', 'danger-full-access'];
    return sandbox.run([program.command, 'exec', ...flags, ...settings.flatMap((setting) => ['-c', setting]), prompt]);
  },
};
