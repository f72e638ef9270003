import { join } from 'node:path';
import type { UsersOwn } from '../model/contract/installer.js';
import { SKILL_FILE } from '../model/standard.js';
import { isThere, namesIn } from './safe-write.js';
import { peekSettings } from './settings/file.js';

/** The servers in a map of a settings file. */
export function usersServers(path: string, at: readonly string[], winner?: UsersOwn['winner']): UsersOwn {
  return { kind: 'server', path, names: Object.keys(peekSettings(path, ...at)), winner };
}

export function usersSkills(path: string, winner?: UsersOwn['winner']): UsersOwn {
  return { kind: 'skill', path, names: namesIn(path).filter((name) => isThere(join(path, name, SKILL_FILE))), winner };
}
