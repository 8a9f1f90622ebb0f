import { Converter } from 'typedoc';

/** A module is named after its directory, such as `core/src`. Readers know it as `@coref/core`. */
function packageNames(app) {
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const module of project.children) module.name = `@coref/${module.name.replace('/src', '')}`;
  });
}

export default {
  // The `internal.ts` entry points are not public API.
  entryPoints: ['packages/*/src/index.ts'],
  out: 'docs/dist',
  readme: 'none',
  includeVersion: true,
  excludeExternals: true,
  disableSources: true,
  // Helper types stay out of the APIs on purpose, and a shape such as `[words, width]: …` is not a Markdown link.
  validation: { notExported: false, invalidPath: false },
  plugin: [packageNames],
};
