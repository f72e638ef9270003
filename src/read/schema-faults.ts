import type { ErrorObject } from 'ajv';
import type { Validator } from '../../schemas/validators.js';
import type { JsonPath } from '../base/text/json.js';
import { didYouMean, quote, sentenceList } from '../base/text/words.js';

export interface SchemaFault {
  at: JsonPath;
  onKey?: boolean;
  keyword: string;
  /** A clause such as `"args" must be a list`. */
  cause: string;
  hint?: string;
}

const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  integer: 'a whole number',
  number: 'a number',
  object: 'an object',
  string: 'a string',
};

/** A validator's complaints in plain words. */
export function schemaFaults(validate: Validator, value: unknown): SchemaFault[] {
  if (validate(value)) return [];
  // These two only repeat the failure of a schema inside them.
  return (validate.errors ?? []).filter(({ keyword }) => keyword !== 'if' && keyword !== 'propertyNames').map(explain);
}

function explain(error: ErrorObject): SchemaFault {
  const { instancePath, keyword, params, parentSchema, propertyName, data, message } = error;
  const at = instancePath
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const named = (...more: string[]) => quote([...at, ...more].join('.'));
  const subject = at.length > 0 ? named() : 'it';
  const fault = (cause: string, rest?: Partial<SchemaFault>) => ({ at, keyword, cause, ...rest });
  if (propertyName !== undefined) {
    return fault(`${named(propertyName)} is not a legal name`, { at: [...at, propertyName], onKey: true });
  }
  switch (keyword) {
    case 'required':
      return fault(`${named(params.missingProperty)} is missing`);
    case 'additionalProperties': {
      const key: string = params.additionalProperty;
      const hint = didYouMean(key, Object.keys(parentSchema?.properties ?? {}));
      return fault(`${named(key)} is not a known field`, { at: [...at, key], onKey: true, hint });
    }
    case 'type': {
      const types = [params.type].flat().map((type: string) => TYPE_NAMES[type] ?? type);
      return fault(`${subject} must be ${sentenceList(types, 'or')}`);
    }
    case 'enum': {
      const allowed = params.allowedValues.map((value: unknown) => JSON.stringify(value));
      const hint = typeof data === 'string' ? didYouMean(data, params.allowedValues.map(String)) : undefined;
      return fault(`${subject} must be ${sentenceList(allowed, 'or')}`, { hint });
    }
    case 'const':
      return fault(`${subject} must be ${JSON.stringify(params.allowedValue)}`);
    case 'minLength':
      return fault(`${subject} is empty`);
    case 'pattern':
      return fault(`${subject} does not have a legal form`);
    default:
      return fault(`${subject} ${message}`);
  }
}
