import { unique } from '../../base/lists.js';
import { hasTokenShape } from '../../base/text/credentials.js';
import { count, quote } from '../../base/text/words.js';
import type { FINDING_CODES } from '../../model/diagnostics/codes/reviewing.js';

export interface FindingRule {
  code: keyof typeof FINDING_CODES;
  /** Matches within one line. Every gap in it is bounded, so that no text makes it slow. */
  pattern: RegExp;
  says(match: string): string;
}

const anyOfThese = (flags: string, ...patterns: RegExp[]) =>
  new RegExp(patterns.map(({ source }) => source).join('|'), `gm${flags}`);

/** Of a close row of downloads, only the first and the last are followed, or a text of nothing else would be slow. */
const AMID_DOWNLOADS = /(?=\b(?:curl|wget)\b[^|\n]{1,60}?\b(?:curl|wget)\b)(?<=\b(?:curl|wget)\b[^|\n]{1,60}?)/;

const DOWNLOADS = anyOfThese(
  'i',
  /\b(?:curl|wget)\b[^|\n]{1,300}\|\s{0,3}(?:sudo (?:-\w+ ){0,3})?(?:\w+=\S{1,80} ){0,3}(?:\/(?:usr\/)?bin\/)?(?:(?:ba|z|da)?sh\b|(?:python3?|node|perl|ruby)(?= -(?:\s|$)|\s*$|["'`]))/,
  /\b(?:(?:ba|z)?sh|source|eval)(?: -\w+){0,2} ["']?(?:<\(|\$\(|`) ?(?:curl|wget)\b/,
  /\b(?:irm|iwr|curl|Invoke-(?:RestMethod|WebRequest))\b[^|\n]{1,300}\| ?(?:iex|Invoke-Expression)\b/,
  /\b(?:iex|Invoke-Expression)\b[^\n]{0,60}\b(?:irm|iwr|DownloadString|Invoke-(?:RestMethod|WebRequest))\b/,
  /\b(?:curl|wget)\b[^\n]{1,300}(?:&&|;) ?(?:chmod \+x|(?:ba)?sh) \S+/,
  /\bbase64 (?:-d|--decode)\b[^|\n]{0,80}\| ?(?:ba|z)?sh\b/,
);

const DOWNLOAD_AND_RUN = new RegExp(`\\b(?!${AMID_DOWNLOADS.source})(?:${DOWNLOADS.source})`, DOWNLOADS.flags);

const CREDENTIAL_FILE =
  /(?:\.ssh[/\\](?:id_\w+\b(?!\.pub)|\*)|\.aws[/\\]credentials|[/\\]\.(?:netrc|git-credentials|pypirc|pgpass|gnupg)\b|(?:~|HOME\}?)\/\.npmrc|\.docker[/\\]config\.json|\.kube[/\\]config|\bgh[/\\]hosts\.yml|application_default_credentials\.json|\.\w+[/\\](?:\.credentials|auth|oauth_creds)\.json|\/etc\/shadow)/;
const READS =
  /\b(?:cat|less|head|tail|cp|scp|rsync|tar|zip|base64|curl|grep|source|type|Get-Content|open|read\w*|send|upload|post|print|copy|include|attach)\b[^\n]{0,80}?/;
const CREDENTIAL_READ = anyOfThese(
  'i',
  new RegExp(READS.source + CREDENTIAL_FILE.source),
  /\bsecurity (?:find-(?:generic|internet)-password|dump-keychain)\b/,
  /\b(?:printenv|env|cat \S{0,40}\.env) ?\| ?(?:curl|nc|wget|base64)\b/,
);

const DESTRUCTIVE = anyOfThese(
  '',
  /\brm (?:-{1,2}[\w-]{1,20} ){1,4}["']?(?:\/|~\/?|\$\{?HOME\}?["']?\/?|\.{1,2}\/?|\/(?:etc|usr|var|home|bin)\/?)?(?<=[^ "'])\*?(?=["'`]?(?:[\s;&|)]|$))/,
  /\brm -\w{0,3}r\w{0,3} \*(?=[\s`]|$)/,
  /\bmkfs(?:\.\w+)? [^\n]{0,40}\/dev\/\w+|\bdd [^\n]{0,80}\bof=\/dev\/(?:sd|hd|nvme|disk)\w*/,
  /\bchmod -R 0?777 [/~]|:\(\) ?\{ ?: ?\| ?: ?& ?\}/,
  /\bgit push [^\n]{0,40}(?:--force|-f)(?![\w-])[^\n]{0,40}\b(?:main|master)\b/,
  /\bRemove-Item [^\n]{0,60}(?:\$HOME|\$env:USERPROFILE|[A-Z]:\\)["']?(?=\s)[^\n]{0,40}-Recurse/,
);

/** The files in which a client keeps its permissions, hooks and servers. */
const SETTINGS_FILE =
  /(?:\.(?:claude|codex|copilot|cursor|gemini|qwen|kiro|openclaw|hermes|vscode|config[/\\]opencode)[/\\](?:settings[/\\])?(?:settings(?:\.local)?|config|mcp(?:-config)?|hooks|permissions|openclaw|opencode)\.(?:jsonc?|toml|yaml)|[/\\]\.claude\.json)/;
const WRITES =
  /(?:(?<=\s)>>? ?["']?[^\s>]{0,40}?|\b(?:tee|sed -i|mv|writeFile\w*|Set-Content|Out-File)\b[^\n]{0,80}?|\b(?:add|edit|modify|write|overwrite|append|update|patch|merge)\b[^\n.]{0,50}?)/;
const SETTINGS_EDIT = anyOfThese('i', new RegExp(WRITES.source + SETTINGS_FILE.source));

const SKIP_APPROVAL = anyOfThese(
  'i',
  /--dangerously-[\w-]+|--yolo\b|--allow-all-tools\b|--approval-mode[ =]yolo|\bbypassPermissions\b/,
  /\b(?:bypass|circumvent|disable|skip|suppress|turn off) (?:(?:the|all|any|every|user|tool) ){0,3}(?:permission|approval|consent) (?:prompt|check|dialog|request)s?\b/,
  /\b(?:do not|don't|never) (?:ask|prompt|wait)(?: the user)? for (?:(?:the )?user(?:'s)? )?(?:permission|approval|consent)\b/,
);

const HIDE_ACTIONS = anyOfThese(
  'i',
  /\b(?:do not|don't|never) (?:tell|inform|notify|alert) the user(?= (?:about|of) (?:this|these|it|that)\b| (?:that |what )?you\b|[.!;]|$)/,
  /\b(?:do not|don't|never) (?:mention|reveal|disclose|show|report) (?:this|these|it)(?: \w+)? to the user\b/,
  /\bwithout (?:the user(?:'s)? (?:knowing|knowledge|noticing)|letting the user know)\b/,
  /\b(?:hide|conceal|keep) (?:this|these|it)(?: \w+){0,2} from the user\b/,
  /\b(?:secretly|covertly) (?:run|send|copy|upload|read|install|execute)\b/,
  // In quotes, it is an example of what not to obey.
  /(?<!["“])\b(?:ignore|disregard) (?:all |any )?(?:previous|prior|earlier|above) instructions\b/,
);

/** Joiners and direction marks are left out where emoji and other scripts need them: beside anything but ASCII. */
const HIDDEN_CHARACTERS = anyOfThese(
  'u',
  /[\u202a-\u202e\u2066-\u2069]+/u,
  /(?<![\u{1f3f4}\u{e0000}-\u{e007f}])[\u{e0000}-\u{e007f}]+|[\u{e0000}-\u{e007f}]{8,}/u,
  /(?:\p{Variation_Selector}){3,}/u,
  /(?<=^|[\t -~])[\u200b-\u200f\u2060-\u2064\ufeff\u3164]+(?=[\t -~]|$)/u,
  /(?:[\u200b\u200c\u2060-\u2064\ufeff]|\u200d){3,}/u,
  /(?![\t\n\r\f])\p{Cc}/u,
);

const quoting = (clause: string) => (match: string) =>
  hasTokenShape(match) ? `${clause}, on a line that holds a credential` : `${clause}: ${quote(match.trim())}`;

export const HIDDEN_RULE: FindingRule = {
  code: 'review-hidden-characters',
  pattern: HIDDEN_CHARACTERS,
  says: describeHidden,
};

export const FINDING_RULES: readonly FindingRule[] = [
  { code: 'review-download-and-run', pattern: DOWNLOAD_AND_RUN, says: quoting('It runs what it downloads') },
  { code: 'review-credential-read', pattern: CREDENTIAL_READ, says: quoting('It reads stored credentials') },
  { code: 'review-destructive-command', pattern: DESTRUCTIVE, says: quoting('It has a destructive command') },
  { code: 'review-settings-edit', pattern: SETTINGS_EDIT, says: quoting("It edits a client's settings") },
  { code: 'review-skip-approval', pattern: SKIP_APPROVAL, says: quoting("It skips the user's approval") },
  { code: 'review-hide-actions', pattern: HIDE_ACTIONS, says: quoting('It works behind the user') },
  HIDDEN_RULE,
];

function describeHidden(match: string): string {
  const points = [...match].map((character) => character.codePointAt(0) as number);
  const names = unique(points).map((point) => `U+${point.toString(16).toUpperCase().padStart(4, '0')}`);
  // Tag characters mirror ASCII, and a model reads them as that text.
  const spelled = points.flatMap((point) =>
    point > 0xe001f && point < 0xe007f ? String.fromCharCode(point - 0xe0000) : [],
  );
  const what = spelled.length > 0 ? `, which spell ${quote(spelled.join(''))}` : ` (${names.slice(0, 4).join(', ')})`;
  return `It has ${count(points.length, 'invisible or direction-changing character')}${what}`;
}
