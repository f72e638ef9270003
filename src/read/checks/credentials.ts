import { looksLikeCredential } from '../../base/text/credentials.js';
import { quote } from '../../base/text/words.js';
import { valuesOf } from '../../model/server.js';
import { renderTemplate } from '../../model/template.js';
import type { Check } from './check.js';

const ENV_FILE = /\.env~?$/;
const TEMPLATE = /(?:example|sample|template|default)[^/]*$/i;

/** Everything in a package is public. The message never repeats the value. */
export const checkCredentials: Check = ({ plugin, findings }) => {
  for (const file of plugin.files.keys()) {
    if (ENV_FILE.test(file) && !TEMPLATE.test(file))
      findings.report('env-file-ships', { file }, `${file} ships, so every user can read its values.`);
  }
  for (const server of plugin.servers) {
    for (const { field, key, template, place } of valuesOf(server)) {
      if (!looksLikeCredential(key ?? '', renderTemplate(template))) continue;
      const where = key === undefined ? field : `${field} ${quote(key)}`;
      const message = `Server ${quote(server.name)} has what looks like a credential in its ${where}.`;
      findings.report('literal-credential', place, message);
    }
  }
};
