export default async function teardown() {
  await globalThis.services.stop();
}
