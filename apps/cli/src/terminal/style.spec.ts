import { styleOf } from './style.js';

it.each([
  [true, {}, true],
  [true, { NO_COLOR: '1' }, false],
  [true, { NO_COLOR: '' }, true],
  [true, { TERM: 'dumb' }, false],
  [false, {}, false],
  [false, { FORCE_COLOR: '1' }, true],
  [true, { FORCE_COLOR: '0' }, false],
])('colours a stream with isTTY %s and %j: %s', (isTTY, env, coloured) => {
  expect(styleOf({ write() {}, isTTY }, env).red('x') !== 'x').toBe(coloured);
});
