import { error, warning } from './define.js';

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
};
