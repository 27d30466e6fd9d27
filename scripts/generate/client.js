// Writes the client's calls from the OpenAPI document: a class for each group, and a method for each named route.
import { openApiDocument } from './openapi.js';

const HEADER = `// Generated from the controllers by "npm run generate". Do not edit.
import type * as wire from '#libs/shared/contracts';
import type { Resource } from '../resource.js';
import type { CallOptions, StreamOptions, WriteOptions } from '../transport.js';
`;

const JSON_TYPE = 'application/json';
const FORM_TYPE = 'application/x-www-form-urlencoded';
const BYTES_TYPE = 'application/octet-stream';
/** The client of an org adds these itself. */
const SCOPE = ['project', 'profile'];
const SCOPED = [...SCOPE, 'team'];

const nameOf = ({ $ref }) => $ref?.split('/').at(-1);
const objectOf = (members) => `{ ${members.join(', ')} }`;
const optional = (isRequired) => (isRequired ? '' : '?');

/** For the few inputs that have no class, and whose fields are all primitive. */
const inlineTypeOf = (fields) =>
  objectOf(fields.map(({ name, required, schema }) => `${name}${optional(required)}: ${schema.type}`));

/** An input is a body or a query: its parameter's name and type, its fields, and its member in the call. */
function queryOf({ parameters, 'x-query': type, 'x-access': access }) {
  const added = access.scoped ? SCOPED : SCOPE;
  const fields = parameters.filter(({ in: place, name }) => place === 'query' && !added.includes(name));
  return fields.length > 0 && { name: 'query', type: type ? `wire.${type}` : inlineTypeOf(fields), fields };
}

function bodyOf({ requestBody }, schemas) {
  const [mediaType, { schema } = {}] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  if (!mediaType) return false;
  const { properties = {}, required = [] } = schemas[nameOf(schema)] ?? schema;
  const fields = Object.keys(properties).map((name) => ({
    name,
    required: required.includes(name),
    schema: properties[name],
  }));
  // The document adds this suffix where a response has the same type.
  const className = nameOf(schema)?.replace(/Input$/, '');
  if (mediaType === JSON_TYPE)
    return { name: 'body', type: className ? `wire.${className}` : 'object', fields };
  if (mediaType === FORM_TYPE) return { name: 'form', type: inlineTypeOf(fields), fields };
  if (mediaType === BYTES_TYPE) return { name: 'body', type: 'Uint8Array', fields, isRaw: true };
  return {
    name: 'body',
    type: 'Blob | ReadableStream<Uint8Array>',
    fields,
    isRaw: true,
    streamedAs: mediaType,
  };
}

/** The transport's method that reads the response, and what it gives. */
function resultOf({ operationId, responses }, body) {
  const [, { content }] = Object.entries(responses).find(([status]) => status.startsWith('2'));
  if (!content) throw new Error(`${operationId} returns no JSON, and so must say what it \`produces\`.`);
  const [[mediaType, { schema }]] = Object.entries(content);
  if (mediaType === JSON_TYPE)
    return { read: body.streamedAs ? 'upload' : 'json', type: `wire.${nameOf(schema)}` };
  if (mediaType === 'text/plain') return { read: 'text', type: 'string' };
  if (mediaType === BYTES_TYPE) return { read: 'bytes', type: 'Uint8Array' };
  return { read: body && !body.isRaw ? 'download' : 'stream', type: 'Response' };
}

function wholeParameter({ name, type, fields, isRaw }) {
  if (isRaw || fields.some(({ required }) => required)) return `${name}: ${type}`;
  return name === 'query' ? `query?: ${type}` : `${name}: ${type} = {}`;
}

/** The parameters after those of the path, and the members of the call that they fill. */
function signatureOf(inputs, args, optionsType) {
  const whole = inputs.filter(({ name }) => args?.includes(name) ?? true);
  const split = inputs.filter((input) => !whole.includes(input));
  const parameters = (args ?? whole.map(({ name }) => name)).map((arg) => {
    const input = whole.find(({ name }) => name === arg);
    if (input) return wholeParameter(input);
    const { type, fields = [] } = split.find(({ fields }) => fields.some(({ name }) => name === arg)) ?? {};
    if (!type) throw new Error(`"${arg}" in \`args\` is no field of the body or the query.`);
    return `${arg}${optional(fields.find(({ name }) => name === arg).required)}: ${type}['${arg}']`;
  });

  const namesIn = ({ fields }) => fields.map(({ name }) => name);
  const restOf = (input) => namesIn(input).filter((name) => !args.includes(name));
  const inOptions = split.filter((input) => restOf(input).length > 0);
  const picks = inOptions.map((input) => `Pick<${input.type}, '${restOf(input).join("' | '")}'>`);
  const options =
    inOptions.length > 0
      ? `${objectOf([...inOptions.flatMap(restOf), '...options'])}: ${[optionsType, ...picks].join(' & ')} = {}`
      : `options?: ${optionsType}`;
  return {
    parameters: [...parameters, options],
    members: inputs.map((input) =>
      whole.includes(input) ? input.name : `${input.name}: ${objectOf(namesIn(input))}`,
    ),
  };
}

function commentOf({ summary, description }) {
  const lines = `${summary}.\n\n${description}`.split('\n');
  return ['/**', ...lines.map((line) => ` * ${line}`.trimEnd()), ' */'].join('\n');
}

function methodOf({ name, method, path, operation }, isOfOrg, schemas) {
  const { args, timeoutMs } = operation['x-client'];
  const body = bodyOf(operation, schemas);
  const { read, type } = resultOf(operation, body);
  const isStreamed = read === 'stream' || read === 'upload';
  const optionsType = isStreamed ? 'StreamOptions' : method === 'GET' ? 'CallOptions' : 'WriteOptions';
  const query = queryOf(operation);
  // Of a route that takes the same fields in either place, the client uses the body.
  const inputs = [body, query.type !== body.type && query].filter(Boolean);
  const { parameters, members } = signatureOf(inputs, args, optionsType);
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, param]) => param).slice(isOfOrg ? 1 : 0);
  const call = [
    timeoutMs && `timeoutMs: ${timeoutMs}`,
    '...options',
    inPath.length > 0 && `params: ${objectOf(inPath)}`,
    ...members,
    body.streamedAs && `contentType: '${body.streamedAs}'`,
  ];
  return `${commentOf(operation)}
    ${name}(${[...inPath.map((param) => `${param}: string`), ...parameters]}): Promise<${type}> {
      return this.routes.${read}('${method} ${path}', ${objectOf(call.filter(Boolean))});
    }`;
}

function classOf(group, calls, schemas) {
  const isOfOrg = calls.every(({ path }) => path.startsWith('/v1/orgs/{org}'));
  const methods = calls.map((call) => methodOf(call, isOfOrg, schemas));
  return `export class ${group[0].toUpperCase()}${group.slice(1)}Client {
    constructor(protected readonly routes: Resource) {}

    ${methods.join('\n\n')}
  }`;
}

function callsOf({ paths, components }) {
  const calls = Object.entries(paths)
    .flatMap(([path, item]) =>
      Object.entries(item).map(([method, operation]) => ({ method, path, operation })),
    )
    .filter(({ operation }) => operation['x-client'])
    .sort((left, right) => (left.operation.operationId < right.operation.operationId ? -1 : 1))
    .map(({ method, path, operation }) => {
      const [name, group = 'skillhive'] = operation.operationId.split('.').reverse();
      return { group, name, method: method.toUpperCase(), path, operation };
    });
  const classes = [...new Set(calls.map(({ group }) => group))].map((group) =>
    classOf(
      group,
      calls.filter((call) => call.group === group),
      components.schemas,
    ),
  );
  return [HEADER, ...classes].join('\n\n');
}

export async function client() {
  return { 'libs/shared/client/generated/calls.ts': callsOf(await openApiDocument()) };
}
