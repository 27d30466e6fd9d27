// Applies the migrations to a database in memory, and describes what they made.
import { readdir, readFile } from 'node:fs/promises';
import { PGlite } from '@electric-sql/pglite';

const MIGRATIONS = new URL('../../migrations/', import.meta.url);

/** What the driver gives for each of Postgres's types. An array's name starts with an underscore. */
const TYPES = {
  bool: 'boolean',
  bytea: 'Buffer',
  date: 'Date',
  int2: 'number',
  int4: 'number',
  int4multirange: 'string',
  float8: 'number',
  int8: 'number',
  json: 'object',
  jsonb: 'object',
  text: 'string',
  timestamptz: 'Date',
  uuid: 'string',
  xid8: 'string',
  _int2: 'number[]',
  _int8: 'ColumnType<string[], number[], number[]>',
  _text: 'string[]',
};

const TABLES = `
  SELECT c.relname AS name, json_agg(json_build_object(
    'name', a.attname, 'type', t.typname, 'isNullable', NOT a.attnotnull,
    'isComputed', a.attgenerated <> '' OR a.attidentity = 'a',
    'hasDefault', a.atthasdef OR a.attidentity = 'd') ORDER BY a.attnum) AS columns
  FROM pg_class c
  JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
  JOIN pg_type t ON t.oid = a.atttypid
  WHERE c.relnamespace = 'public'::regnamespace AND c.relkind IN ('r', 'p') AND NOT c.relispartition
  GROUP BY 1 ORDER BY 1`;

/** Indexes have no grants. */
const OBJECTS = `
  SELECT relname AS name FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind NOT IN ('i', 'I')
  UNION SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace
  ORDER BY 1`;

function fieldOf({ name, type, isNullable, isComputed, hasDefault }) {
  if (!TYPES[type]) throw new Error(`The column ${name} has the type ${type}. Add it to ${import.meta.url}.`);
  const value = isNullable ? `${TYPES[type]} | null` : TYPES[type];
  if (isComputed) return `${name}: GeneratedAlways<${value}>;`;
  return `${name}: ${hasDefault ? `Generated<${value}>` : value};`;
}

export async function rowTypes() {
  const database = await PGlite.create();
  try {
    for (const file of (await readdir(MIGRATIONS)).filter((name) => name.endsWith('.sql')).sort())
      await database.exec(await readFile(new URL(file, MIGRATIONS), 'utf8'));
    const { rows: tables } = await database.query(TABLES);
    const { rows: objects } = await database.query(OBJECTS);
    const text = `import type { ColumnType, Generated, GeneratedAlways } from 'kysely';

      export interface Schema {
        ${tables.map(({ name, columns }) => `${name}: {\n${columns.map(fieldOf).join('\n')}\n};`).join('\n')}
      }

      /** Every table, sequence and routine that the migrations make. */
      export const OBJECT_NAMES = ${JSON.stringify(objects.map(({ name }) => name))};
    `;
    return { 'libs/infra/platform/database/generated/schema.ts': text };
  } finally {
    await database.close();
  }
}
