// The decorators of request classes. Each validates a field, describes it, and checks the property's type.
import { applyDecorators } from '@nestjs/common';
import { ApiExtraModels, ApiProperty, getSchemaPath } from '@nestjs/swagger';
import { plainToInstance, Transform, Type } from 'class-transformer';
import { ValidateBy, ValidateIf, ValidateNested, validateSync } from 'class-validator';
import type { ErrorCode } from '#libs/shared/contracts';
import { isObject } from '#libs/shared/kernel';
import {
  among,
  BOOLEAN,
  integerOf,
  listOf,
  matching,
  numberOf,
  stringOf,
  textOf,
  TIME,
  type Bounds,
  type NameRule,
  type Rule,
} from './rules.js';
import { faultsOf, memberErrors, REST, type FaultContext } from './validation.js';

interface Options<Value = unknown> {
  optional?: true;
  /** Null is a value of its own, and does not stand for absence. */
  nullable?: true;
  /** Makes the field optional. It is not filled in: code takes it from the contracts' generated `DEFAULT_…`. */
  default?: Value | null;
  /** What a wrong value is refused with, in place of `invalid_request`. */
  code?: ErrorCode;
}

export const optional = { optional: true } as const;
export const clearable = { optional: true, nullable: true } as const;

type When<Given, Option, Then> = [keyof Given & Option] extends [never] ? never : Then;
type Declared<Value, Given> =
  Value | When<Given, 'optional' | 'default', undefined> | When<Given, 'nullable', null>;
type IsSame<One, Other> = [One, Other] extends [Other, One] ? true : false;

/** It does not compile on a property whose type is not the declared one. */
export type FieldDecorator<Value, Given> = <Target extends object, Key extends keyof Target & string>(
  target: Target,
  key: Key,
) => IsSame<Readonly<Target[Key]>, Readonly<Declared<Value, Given>>> extends true
  ? // eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a decorator must return void
    void
  : { propertyMustHaveType: Declared<Value, Given> };

const DECLARATION = Symbol('declaration');

/** For the generator of the contracts' request types. */
export const declarationOf = (type: new () => object, key: string) =>
  Reflect.getMetadata(DECLARATION, type.prototype as object, key) as
    (Options & Bounds & { description: string }) | undefined;

const MAX_MEMBERS = 100;

const convert = (change: (value: unknown) => unknown, groups?: string[]) =>
  Transform(({ value }) => change(value), { groups });
const fromText = (parse: (text: string) => unknown) =>
  convert((value) => (typeof value === 'string' ? parse(value) : value), REST);

function field<Value, Given extends Options>(
  text: string,
  { test, schema, expects, range }: Rule<Value>,
  given: Given | undefined,
  ...more: PropertyDecorator[]
): FieldDecorator<Value, Given> {
  const { default: fallback, nullable, code }: Options = given ?? {};
  const optional = !!given?.optional || fallback !== undefined;
  const description = fallback === undefined ? text : `${text} Default: ${JSON.stringify(fallback)}.`;
  const context: FaultContext = { range, code };
  return applyDecorators(
    Reflect.metadata(DECLARATION, { ...given, description }),
    ApiProperty({ description, required: !optional, nullable, ...schema }),
    // Many clients and models write an absent value as null.
    ...(optional && !nullable ? [convert((value) => value ?? undefined)] : []),
    ValidateIf((_, value) => !(optional && value === undefined) && !(nullable && value === null)),
    ValidateBy({ name: 'rule', validator: { validate: test } }, { message: `must be ${expects}`, context }),
    ...more,
  ) as FieldDecorator<Value, Given>;
}

/** A field with a rule of its own. */
export const Field = <Value, Given extends Options<Value> = object>(
  description: string,
  rule: Rule<Value>,
  options?: Given,
) => field(description, rule, options);

/** Free text: not blank, and at most `max` characters. */
export const Text = <Given extends Options<string> & { max: number }>(description: string, options: Given) =>
  field(description, textOf(options.max), options);

/** Any string, a blank one too. */
export const Content = <Given extends Options<string> & Bounds = object>(
  description: string,
  options?: Given,
) => field(description, stringOf(options), options);

export const Name = <Given extends Options<string> = object>(
  description: string,
  rule: NameRule,
  options?: Given,
) => field(description, matching(rule), options);

export function Names<Given extends Options<string[]> = object>(
  description: string,
  rule: NameRule,
  options?: Given,
) {
  const { schema } = listOf(stringOf());
  return field(description, { ...listOf(matching(rule), { max: MAX_MEMBERS }), schema }, options);
}

export const Integer = <Given extends Options<number> & Bounds & { min: number }>(
  description: string,
  options: Given,
) =>
  field(
    description,
    integerOf(options),
    options,
    fromText((text) => (/^\d+$/.test(text) ? Number(text) : text)),
  );

export const Decimal = <Given extends Options<number> & Required<Bounds>>(
  description: string,
  options: Given,
) => field(description, numberOf(options), options);

const booleanOf = (text: string) => (text === 'true' ? true : text === 'false' ? false : text);

export const Flag = <Given extends Options<boolean> = object>(description: string, options?: Given) =>
  field(description, BOOLEAN, options, fromText(booleanOf));

export const OneOf = <const Value extends string, Given extends Options<Value> = object>(
  description: string,
  values: readonly Value[],
  options?: Given,
) => field(description, among(values), options);

export const SomeOf = <const Value extends string, Given extends Options<Value[]> = object>(
  description: string,
  values: readonly Value[],
  options?: Given,
) => field(description, { ...listOf(among(values)), expects: `a list of ${values.join(', ')}` }, options);

/** In a query: `a,b`, or the parameter repeated. An empty value is the empty list. */
export function CommaList(description: string) {
  const split = (value: unknown) =>
    [value]
      .flat()
      .join(',')
      .split(',')
      .map((item) => item.trim())
      .filter(Boolean);
  const rule = { ...listOf(stringOf()), schema: { type: 'string' } };
  const fromList = convert((value) => (value === undefined ? value : split(value)));
  return field(`${description} Separated by commas.`, rule, optional, fromList);
}

export const Time = <Given extends Options<string> = object>(description: string, options?: Given) =>
  field(description, TIME, options);

type NestedValue<Item, Given> = 'list' extends keyof Given ? Item[] : Item;

/** An object of another request class, or with `list` a list of them. */
export function Nested<Item extends object, Given extends Options & { list?: true; max?: number } = object>(
  description: string,
  type: new () => Item,
  options?: Given,
): FieldDecorator<NestedValue<Item, Given>, Given> {
  type Value = NestedValue<Item, Given>;
  const { max } = options ?? {};
  const rule: Rule<Value> = {
    test: (value): value is Value =>
      options?.list
        ? Array.isArray(value) && value.length <= (max ?? Infinity) && value.every(isObject)
        : isObject(value),
    schema: { type, isArray: options?.list, maxItems: max },
    expects: options?.list ? `a list of ${max ? `at most ${max} ` : ''}objects` : 'an object',
  };
  return field(
    description,
    rule,
    options,
    Type(() => type),
    ValidateNested({ message: `must be ${rule.expects}` }),
  );
}

/** An optional object of another request class, or `false` to decline what would be the default. */
export function NestedOrFalse<Item extends object>(
  description: string,
  type: new () => Item,
): FieldDecorator<Item | false, typeof optional> {
  const rule: Rule<Item | false> = {
    test: (value): value is Item | false => value === false || isObject(value),
    schema: { oneOf: [{ $ref: getSchemaPath(type) }, { type: 'boolean', enum: [false] }] },
    expects: 'an object, or false',
  };
  const described: PropertyDecorator = (target) => void ApiExtraModels(type)(target.constructor);
  return field(
    description,
    rule,
    optional,
    described,
    Type(() => type),
    ValidateIf((_, value) => value !== false),
    ValidateNested({ message: `must be ${rule.expects}` }),
  );
}

/** An optional map from names to objects, or to null. */
export function Keyed<Item extends object>(
  description: string,
  { pattern, expects }: NameRule,
  type: new () => Item,
) {
  const faultOf = (map: unknown): string | undefined => {
    if (!isObject(map)) return undefined;
    for (const [name, member] of Object.entries(map)) {
      if (!pattern.test(name)) return `has a key that is not ${expects}`;
      if (member === null) continue;
      if (!isObject(member)) return `must hold an object or null under ${name}`;
      const [error] = validateSync(plainToInstance(type, member), {
        whitelist: true,
        forbidNonWhitelisted: true,
      });
      if (!error) continue;
      memberErrors.set(map, { name, error });
      return `under ${name}: ${faultsOf(error, '').join('; ')}`;
    }
    return undefined;
  };
  const rule: Rule<Record<string, Item | null>> = {
    test: (map): map is Record<string, Item | null> =>
      isObject(map) && Object.keys(map).length <= MAX_MEMBERS,
    schema: {
      type: 'object',
      additionalProperties: { oneOf: [{ $ref: getSchemaPath(type) }, { type: 'null' }] },
    },
    expects: `an object of at most ${MAX_MEMBERS} members`,
  };
  const validator = {
    validate: (map: unknown) => !rule.test(map) || !faultOf(map),
    defaultMessage: (args?: { value: unknown }) => faultOf(args?.value) ?? '',
  };
  const described: PropertyDecorator = (target) => void ApiExtraModels(type)(target.constructor);
  return field(description, rule, optional, described, ValidateBy({ name: 'keyed', validator }));
}
