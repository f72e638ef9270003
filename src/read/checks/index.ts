import type { Checking } from './check.js';
import { checkCredentials } from './credentials.js';
import { checkDocuments, checkReadable } from './documents.js';
import { checkFileNames } from './file-names.js';
import { checkDuplicateKeys, checkHooks, checkSkillHooks } from './hooks.js';
import { checkLanguageServers } from './language-servers.js';
import { checkLinks } from './links.js';
import { checkPlaceholders } from './placeholders.js';
import { checkCommands, checkServerPaths } from './server-paths.js';
import { checkServerSettings } from './server-settings.js';
import { checkSkillFields, checkSkillMarks } from './skills.js';
import { checkOverlays, checkStrayParts, checkStraySkills } from './strays.js';

const CHECKS = [
  checkCommands,
  checkServerPaths,
  checkServerSettings,
  checkPlaceholders,
  checkCredentials,
  checkSkillFields,
  checkSkillMarks,
  checkLinks,
  checkStraySkills,
  checkOverlays,
  checkStrayParts,
  checkFileNames,
  checkReadable,
  checkDuplicateKeys,
  checkHooks,
  checkSkillHooks,
  checkLanguageServers,
  checkDocuments,
];

export function runChecks(checking: Checking): void {
  for (const check of CHECKS) check(checking);
}
