const TOKEN_SHAPES =
  /\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{12,}|xox[abeprs]-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|npm_[A-Za-z0-9]{30,}|hf_[A-Za-z0-9]{30,})|\.eyJ(?<=\beyJ[\w-]{8,}\.eyJ)[\w-]{8,}\.[\w-]|-----BEGIN [A-Z ]*PRIVATE KEY-----|:\/\/[^\s/:@$]+:[^\s/@$<]{6,}@/;

const SECRET_NAME =
  /token|secret|passw(?:or)?d|credential|api[-_]?key|access[-_]?key|private[-_]?key|authorization|(?:^|[-_])(?:key|pat|auth|cookie)$/i;
const NAMES_SOMETHING_ELSE = /[-_](?:file|path|dir|url|uri|name|id|type|mode|method|header|endpoint|limit|ttl)$/i;
const STAND_IN =
  /your[-_ ]|[-_ ]here\b|placeholder|change[-_ ]?me|replace|dummy|^<.*>$|^\[.*\]$|^\{\{.*\}\}$|x{6}|\*{3}|\.{3}/i;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !NAMES_SOMETHING_ELSE.test(name);
}

export function hasTokenShape(text: string): boolean {
  return TOKEN_SHAPES.test(text);
}

/** Text such as `YOUR_API_KEY` that the user is meant to replace. */
export function isStandIn(text: string): boolean {
  return STAND_IN.test(text);
}

/** Whether a variable's or header's literal value looks like a real secret. */
export function looksLikeCredential(name: string, value: string): boolean {
  if (hasTokenShape(value)) return true;
  const token = value.replace(/^(?:Bearer|Basic|Token) +/i, '');
  const isOpaque = token.length >= 8 && !/[\s$]|^[./~]|^https?:/.test(token) && !/^[A-Z_]+$/.test(token);
  return isSecretName(name) && isOpaque && !isStandIn(token);
}
