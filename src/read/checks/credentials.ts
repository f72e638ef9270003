import { looksLikeCredential } from '../../base/text/credentials.js';
import { quote } from '../../base/text/words.js';
import { valuesOf } from '../../model/server.js';
import { renderTemplate } from '../../model/template.js';
import type { Check } from './check.js';

/** Everything in a package is public. The message never repeats the value. */
export const checkCredentials: Check = ({ plugin, findings }) => {
  for (const server of plugin.servers) {
    for (const { field, key, template, place } of valuesOf(server)) {
      if (!looksLikeCredential(key ?? '', renderTemplate(template))) continue;
      const where = key === undefined ? field : `${field} ${quote(key)}`;
      const message = `Server ${quote(server.name)} has what looks like a credential in its ${where}.`;
      findings.report('literal-credential', place, message);
    }
  }
};
