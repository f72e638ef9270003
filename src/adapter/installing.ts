// For installers: a client's folders and settings.

export { configHome, dataHome, findProgram, folderFrom } from '../base/machine.js';
export { withScratch } from '../base/scratch.js';
export { realPathOf } from '../emit/output/output-folder.js';
export { entryTaken, notOurs } from '../install/claims.js';
export { bundleBehind, moduleStub } from '../install/module-stub.js';
export { copiesIn, pluginFolders } from '../install/plugin-folders.js';
export { discard, namesIn, writeAtomically } from '../install/safe-write.js';
export { valueAt } from '../install/settings/edit.js';
export {
  isPlainJson,
  leftAlone,
  objectsIn,
  peekSettings,
  plainSettingsAt,
  SettingsFile,
  settingsAt,
  switchSetTo,
} from '../install/settings/file.js';
export { sparing } from '../install/spared.js';
export { usersServers, usersSkills } from '../install/users-own.js';
export type { RunOptions } from '../model/contract/installer.js';
export { firstByName, firstByPath, lastByName } from '../model/contract/installer.js';
export { regularFile } from '../pack/find-release.js';
