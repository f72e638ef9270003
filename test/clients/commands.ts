import { existsSync } from 'node:fs';
import { symlink } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import { nodeRuntime } from '../../src/model/contract/program.js';
import { binFolder, isInstalled } from '../../src/trial/clients/cache.js';
import { programs } from './programs.js';

// Named one by one, since the folders that hold them may also hold this machine's own clients.
const SYSTEM_TOOLS = `
  actionlint awk basename bash bwrap cat chmod chromium cp cut date dbus-daemon dirname env expr find findmnt getconf git
  gnome-keyring-daemon grep gzip head id ldd ln ls mkdir mktemp mv npm npx printf prlimit ps pwd python3 readlink realpath rg rm sed sh sha256sum shellcheck sleep
  socat sort ssh-keygen stat tail tar touch tr true uname unshare unzip uv uvx wc which
`.match(/\S+/g);

/** Fills a folder so that it can be the whole `PATH`: the pinned programs that are installed, and system tools. */
export async function linkCommands(folder, cache) {
  for (const program of [nodeRuntime, ...Object.values(programs)].filter((each) => isInstalled(cache, each))) {
    await symlink(join(binFolder(cache, program), program.command), join(folder, program.command));
  }
  for (const tool of SYSTEM_TOOLS) {
    const found = process.env.PATH.split(delimiter)
      .map((entry) => resolve(entry, tool))
      // A version manager's shim needs the home folder that the tests go without.
      .find((path) => existsSync(path) && !path.includes('/shims/'));
    if (found) await symlink(found, join(folder, tool));
  }
}
