import { rmSync } from 'node:fs';

export default async function teardown() {
  await globalThis.services.stop();
  if (process.env.SKILLHIVE_TEST_TEMPLATE) rmSync(process.env.SKILLHIVE_TEST_TEMPLATE, { recursive: true });
}
