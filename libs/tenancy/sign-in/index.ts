export * from './sign-in.module.js';
export { SessionExpiry } from './jobs/session-expiry.js';
export { SessionAuthenticator } from './sessions/session-authenticator.js';
export { pageUrl } from './page-url.js';
export { sendMcpRefusal } from './oauth/mcp-scheme.js';
