export * from './report-csv.js';
