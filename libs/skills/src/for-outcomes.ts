export { currentOf } from './domain/history.js';
export { describeRegression, openRegressionOf } from './domain/regression.js';
export { Regressions } from './review/regressions.js';
