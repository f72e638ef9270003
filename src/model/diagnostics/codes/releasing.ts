import { error, info, warning } from './define.js';

const FETCH_AGAIN = 'Fetch the release again, and do not install this copy.';

export const RELEASING_CODES = {
  'secret-in-file': error(
    'A file that ships holds a private key or a token. Nothing is packed.',
    'Revoke it and remove it. If it is harmless, name it under "allowSecrets" in the plugport settings.',
  ),
  'secret-allowed': info(
    'A file ships with what looks like a secret, since `allowSecrets` names it.',
    'Remove the exception when its reason no longer holds.',
  ),
  'secret-exception-unused': warning(
    'An entry of `allowSecrets` matches nothing, and would hide a secret that is added later.',
    'Remove the entry, or correct its "file" and "rule".',
  ),
  'tag-mismatch': error(
    "`--tag` names another version than the plugin's. Nothing is packed.",
    'Set "version" in plugin.json, commit it, and tag that commit.',
  ),
  'name-not-archivable': error(
    'A path holds `:` or `\\`, which archive tools read as a drive or a folder. Nothing is packed.',
    'Rename it, or list it under "exclude" in the plugport settings.',
  ),
  'platform-unlabelled': warning(
    'A native program or library ships in a release that is labelled for every system.',
    'Pass --platform, such as --platform linux-x64, unless the plugin holds a build for each system.',
  ),

  'differs-from-commit': info(
    'The files that ship are not exactly those of the commit that the release names.',
    'Commit your edits. Built files are fine when the same build step makes them again; pin line ends in .gitattributes.',
  ),
  'run-bits-from-git': info(
    "The file system does not keep run bits, so git's are used.",
    'Change one with `git update-index --chmod=+x FILE`.',
  ),
  'signing-failed': error(
    '`ssh-keygen` is missing, or cannot sign with the key.',
    'Name an SSH private key that only you can read, or the public key of one in your agent.',
  ),
  'release-invalid': error("A release's `SHA256SUMS` or manifest cannot be read.", FETCH_AGAIN),
  'release-file-missing': error(
    'A file of the release is not there.',
    'Fetch the whole release, or name the one archive that you have.',
  ),
  'release-file-changed': error("A file's bytes are not those that the release lists.", FETCH_AGAIN),
  'release-file-unlisted': error(
    'A file is not listed in both the sums and the manifest, so nothing vouches for it.',
    'Do not use it. Keep a release in a folder of its own, or name one archive.',
  ),
  'signature-invalid': error(
    'With `--signers`, the signature is missing, is of other sums, or was made with a key that the file does not allow.',
    'Do not install this copy. Ask the publisher which key signs their releases.',
  ),
  'signature-unchecked': info(
    'The release is signed, and no `--signers` file says whom to trust.',
    "Pass --signers with a file that lists the publisher's public key.",
  ),
  'rebuild-differs': error(
    '`verify --source` made other files from the source than the release holds.',
    "Check out the release's commit, run the plugin's build step, and use the plugport version that packed it.",
  ),
};
