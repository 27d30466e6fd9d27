import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { ZipFile } from 'yazl';
import { chunksOf, reproducibleZip } from './zip.js';

const anyFile = fc.record({
  path: fc.constantFrom('SKILL.md', 'scripts/run.sh', 'références/日本.md', 'a'),
  content: fc.uint8Array({ maxLength: 400 }).map((bytes) => Buffer.from(bytes)),
  executable: fc.boolean(),
  isLarge: fc.boolean(),
});

it('writes the bytes that yazl writes, whichever files are streamed', async () => {
  const property = fc.asyncProperty(fc.array(anyFile, { maxLength: 6 }), async (files) => {
    const expected = new ZipFile();
    const options = { mtime: new Date(2000, 0, 1, 12), compress: false, forceDosTimestamp: true };
    for (const { path, content, executable } of files)
      expected.addBuffer(content, path, { ...options, mode: executable ? 0o100755 : 0o100644 });
    expected.end();

    const parts = await reproducibleZip(
      files.map(({ content, isLarge, ...file }) => ({
        ...file,
        size: content.length,
        sha256: '',
        bytes: isLarge ? undefined : content,
        chunks: () => [content.subarray(0, 7), content.subarray(7)],
      })),
    );
    expect(await buffer(chunksOf(parts))).toEqual(await buffer(expected.outputStream));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
