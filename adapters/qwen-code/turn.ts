import { chatCompletions, type TurnDriver } from '../../src/adapter/probing.js';
import { program } from './program.js';

export const envWithModel = (origin: string) => ({
  QWEN_CODE_NO_RELAUNCH: 'true',
  QWEN_USAGE_STATISTICS_ENABLED: 'false',
  OPENAI_API_KEY: 'dummy',
  OPENAI_BASE_URL: `${origin}/v1`,
  OPENAI_MODEL: 'mock',
});

export const turn: TurnDriver = {
  protocol: chatCompletions,
  shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  write: (path) => ({ name: 'write_file', input: { file_path: path, content: 'text' } }),
  command: (_, name) => `/${name}`,
  run: (sandbox, origin, { prompt }) =>
    sandbox.run([program.command, '--auth-type', 'openai', '--yolo', '-p', prompt], { env: envWithModel(origin) }),
};
