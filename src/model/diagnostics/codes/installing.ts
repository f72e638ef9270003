import { error, info, warning } from './define.js';

export const INSTALLING_CODES = {
  'source-unreachable': error(
    'A git repository or an archive URL cannot be fetched.',
    'Check the address, the ref and your access. For a local folder, start the path with ./',
  ),
  'checksum-mismatch': error(
    'An archive does not have the SHA-256 that was given. It is not opened.',
    'Check the value with the publisher: the archive may have been replaced.',
  ),
  'archive-invalid': error('An archive is damaged, cut short or encrypted.', 'Download it again, or make it again.'),
  'archive-unsafe': error(
    'An archive has a path or link that leads out of it, a device, or two entries for one path. None of it is used.',
    'Ask its publisher for an archive of plain files, as `plugport pack` writes.',
  ),
  'submodules-skipped': warning(
    'A git source has submodules. Their folders are empty.',
    'If the plugin needs them, clone it with --recurse-submodules and name the folder.',
  ),
  'source-changed': warning(
    'A plugin is installed again from another source than before. Later updates come from the new one.',
    'Check that it is the same plugin.',
  ),
  'source-pinned': info(
    'A plugin was installed with --sha256, so its source can hold no newer content.',
    'For a new version, run `plugport install` with its archive and hash.',
  ),
  'release-not-installable': error(
    "A release has no portable archive, or the archive named holds one client's bundle.",
    'Name the release folder or its portable archive. A publisher keeps `portable` among the targets of `plugport pack`.',
  ),
  'no-clients': error(
    'No client that the plugin could go into was found.',
    'Install a client, or name one with --target.',
  ),
  'client-missing': error(
    'A client takes plugins through its own program, which is not on `PATH`.',
    'Put the program on PATH. If the client is gone for good, run `plugport uninstall --force`.',
  ),
  'client-refused': error(
    "A client's command failed, or the client does not list the plugin afterwards. The client is put back as it was.",
    'Run `plugport doctor` to compare its version with the one that plugport is tested against.',
  ),
  'scope-unsupported': error('A client has no project scope.', 'Install in user scope, or leave this target out.'),
  'consent-missing': error(
    'Nobody agreed to the plan. Nothing was changed.',
    'Run it in a terminal, or read the plan with --dry-run and pass --yes.',
  ),
  'widening-refused': error(
    'A new version can do more than the installed one, and nobody agreed to that. The plugin is left as it is.',
    'Read the changes with --dry-run, then pass --allow-widening, or approve the digest in your policy.',
  ),
  'plugin-not-ours': error(
    'A client has a plugin of this name, or a setting that it needs, that this installation did not put there. It is left as it is.',
    'Remove that plugin first, or leave this client out with --target.',
  ),
  'settings-unusable': error(
    "A client's settings file does not parse, is read-only, or has an unexpected form. It is left as it is.",
    'Correct the file, and run the command again.',
  ),
  'plugin-loaded-twice': warning(
    'A client has a plugin of the same name from another catalog or scope.',
    'Remove or disable one of the two.',
  ),
  'name-collision': warning(
    "A skill or server has the same name as one in another plugin or one of the user's own, in a client that may keep only one of them.",
    'Disable the plugin whose part you do not want, or ask an author to rename it.',
  ),
  'name-shared': info(
    'A skill or server has the same name as one in another plugin, in a client that keeps both.',
    "Call it by its plugin's name where the choice matters.",
  ),
  'component-not-listed': warning(
    'A client lists the plugin, but not all of its skills and servers.',
    "Look for a setting or policy of the client's that hides it, then run `plugport test`.",
  ),
  'plugin-disabled': warning(
    'A client took the plugin, and a setting or policy of its own keeps it off.',
    'Enable it in the client.',
  ),
  'hooks-disabled': warning(
    "A setting of the client's turns hooks off, so the plugin's hooks do not run and its guards block nothing.",
    'Remove that setting, if you rely on them.',
  ),
  'other-scope-skipped': warning(
    'A plugin is installed both for the user and for a project, and the command acts on one of the two.',
    'Run it again with --scope.',
  ),
  'client-home-differs': warning(
    "A client's home variable has changed since the plugin was installed. The plugin stays where it was put.",
    'Uninstall it first to move it. To have it in both places, give each its own PLUGPORT_HOME.',
  ),
  'local-changes-replaced': warning(
    'Files of an installed plugin were edited or added in place, and they go when it is replaced or removed. plugport keeps a copy of them.',
    "Take them from `saved` in plugport's folder. To work on a plugin, install its folder with --watch.",
  ),
  'copy-shared': warning(
    'A client keeps one copy of a plugin for all projects, so a new version in one reaches the others.',
    'Run `plugport update` in each of those projects too.',
  ),
  'bundle-outdated': warning(
    "An installed bundle's generated files differ from those that this plugport writes, most likely since another version wrote them.",
    'Run `plugport update`, or `plugport install installed:NAME`.',
  ),
  'plugin-program-missing': warning(
    "A program that a plugin's server or translated hook starts with is not on this machine.",
    'Install the program, and put it on the PATH that the client starts with.',
  ),
  'input-unset': warning(
    'A plugin requires an input that has no value.',
    'Set the variable in the environment that the client starts in.',
  ),
  'policy-not-enforced': warning(
    'A plugin was installed under a policy that this run was not given. It breaks that policy, or the file cannot be read.',
    'Pass --policy or set PLUGPORT_POLICY, and a violation stops the change.',
  ),
  'target-skipped': warning(
    'A receipt names a target that this plugport has no adapter for. The plugin stays as it is there.',
    'Run the command through the program that has that adapter.',
  ),
  'data-left-behind': warning(
    "A plugin's data folder changed with its layout, and both folders hold files. Neither is touched.",
    'Move what you need into the new folder, and delete the old one.',
  ),
  'not-installed': error('plugport has no receipt for this plugin or target.', 'Run `plugport list`.'),
  'nothing-to-roll-back': error(
    'plugport has no earlier version of the plugin.',
    'Install the version that you want, for example with --ref.',
  ),
  drift: error("A client's files or listing differ from the receipt.", 'Run `plugport doctor --fix`.'),
  'copy-damaged': error(
    "plugport's own copy of a plugin is missing, or no longer has its digest.",
    'Install the plugin again from its source.',
  ),
  'state-unreadable': error(
    "One of plugport's own records is damaged, or has a later format.",
    "Restore it from a backup. Or remove the plugin in each client, and delete the record's folder.",
  ),
  'store-busy': error("Another run holds the lock on plugport's folder.", 'Wait for it, or end it.'),
  'undo-incomplete': error(
    'A change failed, and so did putting the client back. Each later run tries again.',
    'Remove the cause, and run `plugport doctor`.',
  ),
  'work-recovered': info(
    'An earlier run was interrupted, and this one finished or undid its work.',
    'Run `plugport list` to see the result.',
  ),
};
