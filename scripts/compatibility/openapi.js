// Reduces an OpenAPI document to what a program can rely on.

const PROSE = ['$schema', 'description', 'title', 'example', 'examples', 'default', 'deprecated'];
const PROBLEM = 'application/problem+json';

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));

export function withoutProse(schema) {
  if (Array.isArray(schema)) return schema.map(withoutProse);
  if (typeof schema !== 'object' || schema === null) return schema;
  const kept = Object.entries(schema).filter(([keyword]) => !PROSE.includes(keyword));
  // A field may well be called "description".
  const strip = (keyword, value) =>
    keyword === 'properties' ? mapValues(value, withoutProse) : withoutProse(value);
  return Object.fromEntries(kept.map(([keyword, value]) => [keyword, strip(keyword, value)]));
}

const schemasByMediaType = (content = {}) => mapValues(content, ({ schema }) => withoutProse(schema));

/** The parameters of one place, as the fields of an object. */
function parametersIn(place, parameters = []) {
  const nameOf = ({ name }) => (place === 'header' ? name.toLowerCase() : name);
  const here = parameters.filter((parameter) => parameter.in === place);
  if (here.length === 0) return undefined;
  const required = here.filter((parameter) => parameter.required).map(nameOf);
  return {
    properties: Object.fromEntries(here.map((one) => [nameOf(one), withoutProse(one.schema)])),
    ...(required.length > 0 && { required }),
  };
}

function describeOperation({ 'x-access': access, parameters, requestBody, responses }) {
  const problems = Object.keys(responses).filter((status) => responses[status].content?.[PROBLEM]);
  const answers = Object.entries(responses).filter(([status]) => !problems.includes(status));
  return {
    access,
    query: parametersIn('query', parameters),
    header: parametersIn('header', parameters),
    body: requestBody && schemasByMediaType(requestBody.content),
    needsBody: requestBody?.required || undefined,
    answers: mapValues(Object.fromEntries(answers), ({ content }) => schemasByMediaType(content)),
    problems: problems.map(Number),
  };
}

export function describeOpenApi({ paths, components }) {
  // The name of a path parameter is not sent, so it may change.
  const routes = Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item).map(([method, operation]) => [
      `${method.toUpperCase()} ${path.replaceAll(/\{\w+\}/g, '{}')}`,
      describeOperation(operation),
    ]),
  );
  return { routes: Object.fromEntries(routes), schemas: mapValues(components.schemas, withoutProse) };
}
