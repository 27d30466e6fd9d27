export * from './blueprints.module.js';
