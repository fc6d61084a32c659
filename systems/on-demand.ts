/** Code that only a world with physics runs. Such a world loads it as it is made, and no other fetches it. */
export class OnDemand<Module> {
  loaded: Module | undefined;

  constructor(private readonly fetch: () => Promise<Module>) {}

  async load(): Promise<void> {
    this.loaded ??= await this.fetch();
  }
}
