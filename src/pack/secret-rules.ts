import { extname } from 'node:path';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintRuleCreator, SecretLintSourceCode } from '@secretlint/types';

interface SecretMatch {
  /** Such as `github` or `privatekey`. */
  rule: string;
  offset: number;
}

/** A comment in a file must not switch the scan off: an exception is named in the settings, with its reason. */
const COMMENT_FILTER = '@secretlint/secretlint-rule-filter-comments';
/** This option finds access key ids. It finds account numbers too, which are no secret. */
const OPTIONS = { enableIDScanRule: true };
const NO_SECRET = 'AWSAccountID';
/** The rule set passes over PGP keys, keys with a passphrase, and keys that are quoted line by line. */
const ARMORED_KEY =
  /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s"'+,]|\\[rn]){0,80}(?:[A-Z][\w-]{2,20}: (?:(?!-----)[\s\S]){0,600}?)?[A-Za-z0-9+/]{60}/g;

/**
 * Secretlint's recommended rules, called directly: its engine sets every rule up again for each file,
 * and keeps a performance record of each step for ever.
 */
export function secretFinder(): (text: string, path: string) => Promise<SecretMatch[]> {
  let matches: SecretMatch[] = [];
  const scanners = (rules as SecretLintRuleCreator<object>[])
    .filter(({ meta }) => meta.id !== COMMENT_FILTER)
    .map(({ meta, create }) => {
      const rule = meta.id.replace('@secretlint/secretlint-rule-', '');
      const context = {
        // The messages quote the secret, so only their names are kept.
        createTranslator: () => (messageId: string) => messageId,
        report({ message, range: [offset] }: { message: string; range: [number, number] }) {
          if (message !== NO_SECRET) matches.push({ rule, offset });
        },
      };
      return create(context as unknown as SecretLintRuleContext, OPTIONS);
    });

  return async (content, filePath) => {
    matches = [];
    const source = { content, filePath, ext: extname(filePath) } as SecretLintSourceCode;
    for (const scanner of scanners) {
      const pending = scanner.file?.(source);
      if (pending) await pending;
    }
    for (const { index } of content.matchAll(ARMORED_KEY)) matches.push({ rule: 'privatekey', offset: index });
    return matches;
  };
}
