import { LineCounter } from 'yaml';
import { isObject, oneLine, truncate } from '#libs/shared/kernel';
import { fixFields, fixSpacing } from './loose-yaml.js';
import { type Frontmatter, parseError } from './values.js';
import { anchorsIn, parseSyntax } from './yaml-syntax.js';
import { YamlValues } from './yaml-values.js';

/** `firstLine` is the file's line on which `written` starts. */
export function readYaml(written: string, firstLine: number): Frontmatter {
  const anchors = anchorsIn(written);
  let { source, notes } = fixSpacing(written);
  let syntax = parseSyntax(source, anchors);
  if (!syntax.clean) {
    const fixed = fixFields(source);
    source = fixed.source;
    notes = [...notes, ...fixed.notes];
    syntax = parseSyntax(source, anchors);
  }

  const lineOf = lineFinder(source, firstLine);
  if (syntax.error) {
    const line = lineOf(syntax.error.offset);
    const glued = source.search(/^---/m);
    if (glued >= 0)
      throw parseError(lineOf(glued), 'text follows the closing "---". Move it to the next line');
    const cause = truncate(oneLine(syntax.error.message), 120);
    const fix = 'Check the indentation, close each quote and bracket, and write fields as "key: value"';
    throw parseError(line, `the frontmatter is not valid YAML (${cause}). ${fix}`);
  }

  const builder = new YamlValues(source, lineOf);
  const values = builder.build(syntax.root) ?? {};
  if (!isObject(values)) {
    throw parseError(
      firstLine,
      'the frontmatter holds no fields. Write each as "key: value" on its own line',
    );
  }
  const advice = notes.map(({ line, note }) => `Line ${firstLine + line}: ${note}.`);
  return { values, advice: [...advice, ...builder.advice], strictYaml: !notes.length && builder.strictYaml };
}

function lineFinder(source: string, firstLine: number): (offset: number) => number {
  const counter = new LineCounter();
  return (offset) => {
    if (counter.lineStarts.length === 0)
      for (const { index } of source.trimEnd().matchAll(/(?<=^|\n)/g)) counter.addNewLine(index);
    return firstLine + counter.linePos(offset).line - 1;
  };
}
