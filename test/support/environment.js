import { TestEnvironment } from 'jest-environment-node';

export default class SystemEnvironment extends TestEnvironment {
  async setup() {
    await super.setup();
    this.global.importOutsideSandbox = (url) => import(url);
  }
}
