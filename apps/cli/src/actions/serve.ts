import type { Session } from '../session.js';

export async function serve(session: Session, { role }: { role: 'all' | 'api' | 'worker' }): Promise<void> {
  const server = await import('#server');
  await server.serve({ role, env: session.env });
}
