// Compares JSON Schemas. What a program sends may only widen; what it reads may only gain.

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
const STRUCTURE = ['type', 'enum', 'properties', 'required', 'additionalProperties', 'items'];

const show = JSON.stringify;
const typeOfValue = (value) => (value === null ? 'null' : typeof value);
const holds = (wide, narrow) =>
  wide === 'any' || wide === narrow || (wide === 'number' && narrow === 'integer');
const fewest = (lists) => lists.reduce((best, list) => (list.length < best.length ? list : best));

function merge(one, other) {
  const merged = { ...one, ...other, type: other.type === 'any' ? one.type : other.type };
  if (one.properties && other.properties) merged.properties = { ...one.properties, ...other.properties };
  if (one.required && other.required) merged.required = [...one.required, ...other.required];
  return merged;
}

/** The schema as alternatives of one type each, however it spells its unions. */
function alternativesOf(schema, named) {
  if (schema === false) return [];
  const { $ref, anyOf, oneOf, allOf = [], nullable, type, const: constant, ...own } = { ...schema };
  if (constant !== undefined) own.enum = [constant];
  const types = [type ?? [...new Set(own.enum?.map(typeOfValue) ?? ['any'])]].flat();
  const plain = types.map((one) => ({
    ...own,
    type: one,
    enum: own.enum?.filter((value) => holds(typeOfValue(value), one)),
  }));
  const parts = [...allOf, ...($ref ? [named[$ref.split('/').at(-1)] ?? false] : [])].map((part) =>
    alternativesOf(part, named),
  );
  if (anyOf ?? oneOf) parts.push((anyOf ?? oneOf).flatMap((member) => alternativesOf(member, named)));
  const all = parts.reduce(
    (sum, part) => sum.flatMap((one) => part.map((other) => merge(one, other))),
    plain,
  );
  return nullable ? [...all, { type: 'null' }] : all;
}

/** So that each value of an enum may be matched by another member of a union. */
const singleValues = (alternative) =>
  alternative.enum?.map((value) => ({ ...alternative, enum: [value] })) ?? [alternative];

function tighterRules(before, after, at) {
  return Object.entries(after)
    .filter(([keyword, rule]) => {
      if (STRUCTURE.includes(keyword)) return false;
      if (LOWER_BOUNDS.includes(keyword)) return !(before[keyword] >= rule);
      if (UPPER_BOUNDS.includes(keyword)) return !(before[keyword] <= rule);
      // Whether one pattern or format takes all that another did cannot be told, so any change counts.
      return show(before[keyword]) !== show(rule);
    })
    .map(
      ([keyword, rule]) => `${at}: ${keyword} was ${show(before[keyword]) ?? 'unset'}, and is ${show(rule)}`,
    );
}

export class SchemaComparison {
  #open = [];

  /** Each side's schemas by name, for `$ref`. */
  constructor(namedBefore, namedAfter) {
    this.namedBefore = namedBefore;
    this.namedAfter = namedAfter;
  }

  /** Why `after` refuses something that `before` took. */
  input = (before, after, at) =>
    this.#compare(before, after, (olds, news) =>
      olds.flatMap(singleValues).flatMap((old) => {
        const candidates = news.filter(({ type }) => holds(type, old.type));
        if (candidates.length === 0) return [`${at}: no longer takes ${old.type}`];
        return fewest(candidates.map((candidate) => this.#narrowings(old, candidate, at)));
      }),
    );

  /** Why a program that reads `before` may fail on `after`. */
  output = (before, after, at) =>
    this.#compare(before, after, (olds, news) => {
      const strangers = news.filter((added) => !olds.some(({ type }) => holds(type, added.type)));
      if (strangers.length > 0) return strangers.map(({ type }) => `${at}: may now be ${type}`);
      const losses = olds
        .filter(({ type }) => type !== 'null' && type !== 'any')
        .flatMap(singleValues)
        .flatMap((old) => {
          const candidates = news.filter(({ type }) => holds(old.type, type));
          if (candidates.length === 0) return [`${at}: is no longer ${old.type}`];
          return fewest(candidates.map((candidate) => this.#losses(old, candidate, at)));
        });
      return losses.length > 0 ? losses : this.#lossesOfSharedFields(olds, news, at);
    });

  #compare(before, after, work) {
    // A recursive schema comes back to the same pair, which has nothing more to tell.
    if (this.#open.some((pair) => pair.before === before && pair.after === after)) return [];
    this.#open.push({ before, after });
    const breaks = work(alternativesOf(before, this.namedBefore), alternativesOf(after, this.namedAfter));
    this.#open.pop();
    return [...new Set(breaks)];
  }

  #narrowings(old, next, at) {
    if (next.enum && !old.enum && old.type !== 'null') return [`${at}: now takes only ${show(next.enum)}`];
    if (old.enum) {
      const [value] = old.enum;
      if (next.enum?.includes(value) === false) return [`${at}: no longer takes ${show(value)}`];
    }
    const breaks = old.type === 'null' ? [] : tighterRules(old, next, at);
    if (next.type === 'any') return breaks;
    if (old.type === 'array') breaks.push(...this.input(old.items, next.items, `${at}[]`));
    if (old.type !== 'object') return breaks;
    for (const name of next.required ?? []) {
      if (!old.required?.includes(name)) breaks.push(`${at}.${name}: is now required`);
    }
    return [
      ...breaks,
      ...this.#fields(this.input, old, next, at),
      ...this.input(old.additionalProperties, next.additionalProperties, `${at}.*`),
    ];
  }

  #losses(old, next, at) {
    if (old.enum && next.enum?.includes(old.enum[0]) === false) return [`${at}: lost ${show(old.enum[0])}`];
    if (old.format && old.format !== next.format) return [`${at}: is no longer a ${old.format}`];
    if (old.type === 'array') return this.output(old.items, next.items, `${at}[]`);
    if (old.type !== 'object') return [];
    const optional = (old.required ?? []).filter(
      (name) => next.properties?.[name] && !next.required?.includes(name),
    );
    return [
      ...optional.map((name) => `${at}.${name}: may now be absent`),
      ...this.#fields(this.output, old, next, at),
      ...(old.additionalProperties
        ? this.output(old.additionalProperties, next.additionalProperties, `${at}.*`)
        : []),
    ];
  }

  /** A union may gain a member, as an enum may, if that has the fields which all the others had. */
  #lossesOfSharedFields(olds, news, at) {
    const objects = olds.filter(({ type }) => type === 'object');
    const shared = (objects[0]?.required ?? []).filter((name) =>
      objects.every(({ required }) => required?.includes(name)),
    );
    return shared
      .filter((name) => news.some(({ type, required }) => type === 'object' && !required?.includes(name)))
      .map((name) => `${at}.${name}: may now be absent`);
  }

  #fields(compare, old, next, at) {
    return Object.entries(old.properties ?? {}).flatMap(([name, schema]) =>
      Object.hasOwn(next.properties ?? {}, name)
        ? compare(schema, next.properties[name], `${at}.${name}`)
        : [`${at}.${name}: is gone`],
    );
  }
}
