/** A public Git repository at a pinned commit. */
export interface Repository {
  /** `OWNER/NAME` on GitHub. */
  name: string;
  commit: string;
}

export const repositories = {
  // CLiC publishes AnCora 3.0.1 as an archive. This commit has a copy of its files, with their licence.
  ancora: { name: 'gastonbujia/pln-uba-2019', commit: '0a8587cfda04a92b93173400bcf60f020616a3d3' },
  arabicPud: { name: 'UniversalDependencies/UD_Arabic-PUD', commit: 'b5dbaa1fe386ae38d9b3c5f1de1b047d3cb31e0f' },
  arabicWikipedia: { name: 'motazsaad/arwikiExtracts', commit: '69a5033554207e2418db0d41feb682bb22ad1931' },
  catalanAncora: {
    name: 'UniversalDependencies/UD_Catalan-AnCora',
    commit: 'f232d0a2a8911456ea0c08c6f6f72a00a2ec619a',
  },
  democrat: { name: 'boberle/coreference_databases', commit: 'e396e6fe353ddd6c9039294c13f1e86231cb39b1' },
  fantasyCoref: { name: 'emorynlp/FantasyCoref', commit: '241a1dc99c28975c0df424ea1c6d2d2040a97d09' },
  frenchLitbank: { name: 'lattice-8094/litbank', commit: '72dd7ebff795d8437b6c67aac095e9ee592a039a' },
  gap: { name: 'google-research-datasets/gap-coreference', commit: '83135f26025cdd705c04f77e940d0c9201116b80' },
  gerdracor: { name: 'quadrama/gerdracor-coref', commit: '3e6f6bbbb5388de85ba2e2b125b8ceebbb45ffb5' },
  gum: { name: 'amir-zeldes/gum', commit: '72ce5ac14978a324c2fd18d49484e65292cbe316' },
  gumTreebank: { name: 'UniversalDependencies/UD_English-GUM', commit: '8e168382a25686ca6253deb7c4ef839494ddb154' },
  koconovel: { name: 'storidient/KoCoNovel', commit: '211e57dba1ffd2b84bd9817e27e66f35ab6071d2' },
  litbank: { name: 'dbamman/litbank', commit: '3e50db0ffc033d7ccbb94f4d88f6b99210328ed8' },
  narc: { name: 'ltgoslo/NARC', commit: '276950354ad2001b51a64e69f435f78d6644842a' },
  ntrex: { name: 'MicrosoftTranslator/NTREX', commit: '8561f6a622db9edad1217683e5c83daefd8bb2bf' },
  openboek: { name: 'andreasvc/openboek', commit: '23f79692e336e073792cdf870341643c71335f4c' },
  pcc: { name: 'kamugo/mg2', commit: '367b473fc3305b1cd932a59951feb34b8e8c2e2d' },
  rucor: { name: 'annkupriyanova/Coreference-Resolution', commit: '29853423eafb9f3eea20bff20d3d6964d90f79d1' },
  winobias: { name: 'uclanlp/corefBias', commit: '0bce984dd081bbc10b0622f326727a024c607895' },
} satisfies Record<string, Repository>;
