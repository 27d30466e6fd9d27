// Reads the public interface off the build and a running server.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as client from '../../dist/libs/shared/client/index.js';
import { ERROR_STATUS, ROLE_PERMISSIONS, RPC_SCOPES } from '../../dist/libs/shared/contracts/index.js';
import { Aggregates } from '../../dist/libs/infra/event-store/index.js';
import { Config, jsonSchemaOf } from '../../dist/libs/infra/platform/index.js';
import { ToolRegistry } from '../../dist/libs/library/tools/index.js';
import { apiRole } from '../../dist/apps/api/src/serve.js';
import { startServer } from '../../dist/libs/admin/server/index.js';
import { GROUPS } from '../../dist/apps/cli/src/commands/index.js';
import { MethodRegistry } from '../../dist/libs/channels/rpc/method-registry.js';
import { eventSchemas } from './events.js';
import { describeOpenApi, withoutProse } from './openapi.js';

function filesIn(folder, extension) {
  const url = new URL(`../../${folder}/`, import.meta.url);
  return readdirSync(url, { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => ({ name, text: readFileSync(new URL(name, url), 'utf8') }));
}

function describeCommand({ usage, options = [], isDefault }) {
  const flags = options.flatMap(({ short, long, required, optional, argChoices }) => {
    const value = required ? 'required' : optional ? 'optional' : undefined;
    return [short, long].filter(Boolean).map((name) => [name, { value, choices: argChoices }]);
  });
  const mandatory = options.filter((option) => option.mandatory).map(({ long }) => long);
  return { operands: usage.split(' ').slice(1), flags: Object.fromEntries(flags), mandatory, isDefault };
}

/** An alias counts as a command of its own, so that a renamed command may keep its old name as one. */
function commandsOf(specs, prefix = '') {
  return specs.flatMap((spec) =>
    [spec.usage.split(' ')[0], ...(spec.aliases ?? [])].flatMap((name) =>
      spec.commands
        ? commandsOf(spec.commands, `${prefix}${name} `)
        : [[prefix + name, describeCommand(spec)]],
    ),
  );
}

/** Those that the server asks for, and those that the CLI's code names outside its messages. */
function variables() {
  const names = [];
  new Config(new Proxy({}, { get: (_, name) => void names.push(String(name)) }));
  for (const { text } of filesIn('dist/apps/cli', '.js')) {
    names.push(...(text.match(/(?<=['.])[A-Z_]+(?=['?.,;)]| [?|=])|(?<=^ +)[A-Z_]+(?=:)/gm) ?? []));
  }
  return [...new Set(names)].filter((name) => /^(SKILLHIVE|LEMON)_./.test(name)).sort();
}

const describeCall = (needs, schema) => ({ access: { needs }, input: withoutProse(schema) });

function describeMethod({ scope, params, refusesAsRest }) {
  // Its fields are those of a route, and are compared there.
  if (refusesAsRest) return describeCall(RPC_SCOPES[scope], {});
  const { properties, ...schema } = jsonSchemaOf(params);
  // The protocol promises that null stands for an absent parameter.
  const fields = Object.entries(properties).map(([name, field]) => [
    name,
    schema.required?.includes(name) ? field : { ...field, nullable: true },
  ]);
  return describeCall(RPC_SCOPES[scope], { ...schema, properties: Object.fromEntries(fields) });
}

function describeEvents(aggregates) {
  const schemas = eventSchemas(fileURLToPath(new URL('../..', import.meta.url)));
  const events = aggregates.flatMap(({ events, upcasters }) =>
    Object.keys(events).map((type) => [type, upcasters?.[type] ?? []]),
  );
  return Object.fromEntries(
    events.map(([type, upcasters]) => {
      if (!schemas[type])
        throw new Error(`Declare the aggregate of ${type} as \`const name: Aggregate<…>\`.`);
      return [type, { version: upcasters.length + 1, data: schemas[type] }];
    }),
  );
}

/** Starts a server with these variables, and stops it again. */
export async function describeInterface(env) {
  const server = await startServer(
    new Config({
      ...env,
      SKILLHIVE_PORT: '0',
      SKILLHIVE_EMBEDDING_MODEL: 'off',
      SKILLHIVE_LOG_LEVEL: 'error',
    }),
    apiRole('all'),
  );
  try {
    const { app, url } = server;
    const methods = [...app.get(MethodRegistry).methods.values()];
    const tools = app.get(ToolRegistry).all;
    return {
      ...describeOpenApi(await (await fetch(`${url}/openapi.json`)).json()),
      methods: Object.fromEntries(methods.map((method) => [method.name, describeMethod(method)])),
      tools: Object.fromEntries(
        tools.map(({ name, needs, input }) => [name, describeCall(needs, jsonSchemaOf(input))]),
      ),
      commands: Object.fromEntries(commandsOf(Object.values(GROUPS).flat())),
      roles: ROLE_PERMISSIONS,
      errors: ERROR_STATUS,
      migrations: Object.fromEntries(
        filesIn('migrations', '.sql').map(({ name, text }) => [
          name,
          createHash('sha256').update(text).digest('hex'),
        ]),
      ),
      variables: variables(),
      events: describeEvents(app.get(Aggregates).all),
      exports: Object.keys(client),
    };
  } finally {
    await server.stop();
  }
}
