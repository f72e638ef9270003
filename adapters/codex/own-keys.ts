import type { OwnKeys } from '../../src/adapter/dialects.js';

export const ownKeys: OwnKeys = {
  partFields: { apps: 'app' },
  listingFields: ['policy'],
  inert: /^(?:interface|brandColor|additionalContextLimit|(?:website|privacyPolicy|termsOfService)URL)$/i,
  synonyms: { headers: ['http_headers'] },
  variables: /^(?:(?:\w+_)?env_vars?|env_http_headers)$/,
  hosts: /^oauth_resource$/,
  commands: /^\w+_helper$/,
};
