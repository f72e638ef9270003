// For describing how a client takes language servers.

export type { LanguageServerFormat } from '../model/contract/language-server-format.js';
