import { quote } from '../../base/text/words.js';
import { anyOf, placeholdersFor, projectPlaceholders } from '../../model/placeholders.js';
import { type Server, valuesOf } from '../../model/server.js';
import { DATA_PLACEHOLDER, ROOT_PLACEHOLDER } from '../../model/standard.js';
import { literalsOf, renderTemplate, type Template } from '../../model/template.js';
import { bodyOf } from '../skills/meaning.js';
import type { Check } from './check.js';

/** Placeholders that the author expects to expand, and the standard leaves as text. */
export const checkPlaceholders: Check = ({ plugin, findings, adapters }) => {
  const [roots, datas] = [placeholdersFor('root', adapters), placeholdersFor('data', adapters)];

  for (const server of plugin.servers) {
    for (const { field, key, template, place } of valuesOf(server)) {
      const text = literalsOf(template).join(' ');
      const isWholeValue = key !== undefined && /^(?:Bearer )?\$[A-Z][A-Z0-9_]*$/.test(text);
      const found = isWholeValue ? text.match(/\$\w+/) : text.match(/\$\{[A-Za-z_][^{}\s]{0,80}\}/g);
      for (const placeholder of new Set(found)) {
        const message = `Server ${quote(server.name)} has ${placeholder.replace(/:-.+\}/, ':-…}')} in its ${field}, and clients pass it on as literal text.`;
        const standard = roots.includes(placeholder)
          ? ROOT_PLACEHOLDER
          : datas.includes(placeholder) && DATA_PLACEHOLDER;
        if (!standard && isScriptOf(server, template)) continue;
        if (projectPlaceholders(adapters).includes(placeholder) && server.transport === 'stdio') {
          const remedy = field === 'cwd' ? 'Remove "cwd"' : 'Write . in its place';
          const hint = `${remedy}, and add "startInProject": [${quote(server.name)}] to the plugport settings.`;
          findings.report('unexpanded-variable', place, message, { hint });
        } else if (!standard) findings.report('unexpanded-variable', place, message);
        else if (['args', 'env', 'cwd'].includes(field)) {
          findings.report('foreign-placeholder', place, message, { hint: `Write ${standard} instead.` });
        } else {
          const hint = `Nothing expands in ${field}: remove the placeholder.`;
          findings.report('unexpanded-variable', place, message, { hint });
        }
      }
    }
  }

  const anyPlaceholder = anyOf([...roots, ...datas]);
  for (const { name, file, text } of plugin.skills) {
    // In the frontmatter, it is how a skill's hook names its script.
    anyPlaceholder.lastIndex = text.length - bodyOf(text).length;
    const match = anyPlaceholder.exec(text);
    if (!match) continue;
    const hint = roots.includes(match[0])
      ? "Write a path from the skill's folder, such as ../../scripts/run.sh. `plugport build` rewrites it for each client."
      : 'Let a server keep the data: only servers get a data folder in every client.';
    const message = `Skill ${quote(name)} uses ${match[0]}, which most clients leave as literal text.`;
    findings.report('foreign-placeholder', { file, offset: match.index }, message, { hint });
  }
};

/** A shell expands its script's variables itself. */
function isScriptOf(server: Server, template: Template): boolean {
  if (server.transport !== 'stdio') return false;
  const flag = server.args[server.args.indexOf(template) - 1] ?? [];
  return /(?:^|\/)(?:ba|z|da)?sh$/.test(renderTemplate(server.command)) && /^-\w*c$/.test(renderTemplate(flag));
}
