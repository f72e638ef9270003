import { responses, type TurnDriver } from '../../src/adapter/probing.js';
import { program } from './program.js';

export const turn: TurnDriver = {
  protocol: responses,
  shell: (cmd) => ({ name: 'exec_command', input: { cmd, login: false } }),
  // Codex takes this command for its patch tool, which it offers only to models that it knows.
  write: (path) =>
    turn.shell(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+text\n*** End Patch\nEND\n`),
  hookCaveat: "The test switched off Codex's trust check: for a user, a hook runs only once they have trusted it.",
  run(sandbox, origin, { prompt }) {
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
