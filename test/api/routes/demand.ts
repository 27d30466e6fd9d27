import { LessonWorker } from '#libs/learning/demand';
import { READERS, type Feature } from './feature.js';

export default {
  routes: { 'GET ~/demand': { who: READERS } },
  async fill(org) {
    await org.get('/search?q=geocode postal addresses');
    await org.post('/runs', {
      outcome: 'success',
      prompt: 'Word my changeset',
      skills: [{ key: 'commit-message' }],
    });
    await org.get('/demand');
    await org.drain(LessonWorker);
  },
} satisfies Feature;
