// The image's health check. It is in Node because the image has no curl.
import { get } from 'node:http';

const { SKILLHIVE_WORKER_PORT, SKILLHIVE_PORT } = process.env;
const port = SKILLHIVE_WORKER_PORT || SKILLHIVE_PORT || 7700;

get({ host: '127.0.0.1', port, path: '/readyz' }, (response) => {
  process.exitCode = response.statusCode === 200 ? 0 : 1;
  // `docker inspect` shows it, and so why the node is not ready.
  response.pipe(process.stdout);
}).on('error', (error) => {
  console.error(error.message);
  process.exitCode = 1;
});
