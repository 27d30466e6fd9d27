import { binaryFile, picture } from './pictures.js';
import { skillFiles } from './tenant.js';

/** A small write can still fit into pages that exist, and a large one into those that a vacuum has freed. */
const UPLOAD_BYTES = 256 << 10;
const MOST_UPLOADS = 30;

/**
 * Uploads until the disk refuses, and gives that request, which is still owed a final response. Unless the
 * database has stopped, as it does when its log finds no room, the refusal must name the disk.
 */
export async function uploadUntilRefused({ tenant, traffic, tally }, hasStopped) {
  let refusal;
  let request;
  const note = (attempt) => attempt.request === request && (refusal = attempt);
  traffic.on('attempted', note);
  try {
    for (let uploads = 0; uploads < MOST_UPLOADS; uploads++) {
      const body = skillFiles(
        'photos',
        0,
        binaryFile('assets/photo.png', picture(crypto.randomUUID(), UPLOAD_BYTES)),
      );
      request = tenant.request('/skills/photos', {
        method: 'PUT',
        body,
        idempotencyKey: crypto.randomUUID(),
      });
      const response = await traffic.attempt(request, traffic.nodes[0]);
      if (response) {
        tenant.expect('SkillHeld', response.body);
        continue;
      }
      const detail = refusal?.body?.detail;
      const namesDisk = refusal?.status === 503 && /disk is full/.test(detail);
      if (namesDisk || !(await hasStopped()))
        tally.observe('fullDisk', namesDisk, `an upload got: ${detail}`);
      return request;
    }
    tally.observe('fullDisk', false, `${MOST_UPLOADS} uploads were acknowledged on a full disk`);
    return undefined;
  } finally {
    traffic.off('attempted', note);
  }
}
