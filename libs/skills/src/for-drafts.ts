export { Auditor, judgementOf } from './auditing/auditor.js';
export { withStatus } from './http/intake.controller.js';
export { FileBody } from './http/requests.js';
export { refusalOfAudit } from './intake/submit.js';
