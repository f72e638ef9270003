import type { CommandName, Run } from './command.js';

/** Only a run of a command pays for loading its code. */
export const COMMANDS: { [Name in CommandName]: () => Promise<{ run: Run<Name> }> } = {
  init: () => import('./commands/init.js'),
  check: () => import('./commands/check.js'),
  build: () => import('./commands/build.js'),
  convert: () => import('./commands/convert.js'),
  targets: () => import('./commands/targets.js'),
  install: () => import('./commands/install.js'),
  list: () => import('./commands/list.js'),
  update: () => import('./commands/update.js'),
  rollback: () => import('./commands/rollback.js'),
  uninstall: () => import('./commands/uninstall.js'),
  doctor: () => import('./commands/doctor.js'),
  test: () => import('./commands/test.js'),
  clients: () => import('./commands/clients.js'),
  pack: () => import('./commands/pack.js'),
  verify: () => import('./commands/verify.js'),
  inspect: () => import('./commands/inspect.js'),
  diff: () => import('./commands/diff.js'),
};
