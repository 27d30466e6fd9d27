import { reportOf, testedSkill } from '#test/evals.js';
import { READERS, REVIEWERS, WRITERS, type Feature } from './feature.js';

const upload = testedSkill();

async function broken({ key: base }, org) {
  const key = `${base}-broken`;
  await org.put(`/skills/${key}`, upload);
  for (const passes of [true, false]) await org.post(`/skills/${key}/evals`, reportOf(upload, { passes }));
  return { key, params: { id: 1 } };
}

export default {
  routes: {
    'POST ~/skills/{key}/evals': { who: WRITERS, body: () => reportOf(upload) },
    'GET ~/skills/{key}/evals': { who: READERS },
    'GET ~/skills/{key}/evals/{id}': { who: READERS, prepare: broken },
    'POST ~/skills/{key}/evals/dismiss': { who: REVIEWERS, body: () => ({ version: 1 }), prepare: broken },
  },
  async fill() {},
} satisfies Feature;
