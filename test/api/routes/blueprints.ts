import { bundle } from '#test/bundles.js';
import type { TestOrg } from '#test/http.js';
import { OWNER, READERS, WRITERS, type Feature } from './feature.js';

const target = { profileId: 'blueprints' };

async function added(_fixture, org: TestOrg) {
  const id = `bundle-${crypto.randomUUID().slice(0, 8)}`;
  await org.put(`/profiles/${target.profileId}`, {});
  await org.put(`/blueprints/${id}`, bundle(id));
  return { params: { id } };
}

async function confirming(org: TestOrg, params: { id: string }, step: string) {
  const { confirmationDigest } = (await org.post(`/blueprints/${params.id}/${step}`, target)).body;
  return { params, confirmation: { ...target, confirmationDigest } };
}

const previewed = async (fixture, org: TestOrg) =>
  confirming(org, (await added(fixture, org)).params, 'preview');

async function activated(fixture, org: TestOrg) {
  const { params, confirmation } = await previewed(fixture, org);
  await org.post(`/blueprints/${params.id}/activate`, confirmation);
  return confirming(org, params, 'preview-deactivation');
}

const confirm = ({ confirmation }) => confirmation;

export default {
  routes: {
    'GET ~/blueprints': { who: READERS },
    'PUT ~/blueprints/{id}': { who: WRITERS, prepare: added, body: ({ params }) => bundle(params.id) },
    'GET ~/blueprints/{id}': { who: READERS, prepare: added },
    'DELETE ~/blueprints/{id}': { who: WRITERS, prepare: added },
    'POST ~/blueprints/{id}/validate': { who: READERS, prepare: added },
    'POST ~/blueprints/{id}/preview': { who: READERS, prepare: added, body: () => target },
    'POST ~/blueprints/{id}/activate': { who: OWNER, prepare: previewed, body: confirm },
    'POST ~/blueprints/{id}/preview-deactivation': { who: READERS, prepare: added, body: () => target },
    'POST ~/blueprints/{id}/deactivate': { who: OWNER, prepare: activated, body: confirm },
  },
  fill: async () => {},
} satisfies Feature;
